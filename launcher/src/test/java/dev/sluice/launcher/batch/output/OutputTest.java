package dev.sluice.launcher.batch.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.launcher.batch.input.Header;
import dev.sluice.launcher.batch.progress.Outcome;
import dev.sluice.launcher.batch.progress.Progress;
import dev.sluice.launcher.batch.progress.Seal;
import dev.sluice.launcher.cli.JsonText;
import dev.sluice.spi.error.NotFoundException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.POJONode;
import tools.jackson.databind.util.RawValue;

class OutputTest {
  private static final Header ID = new Header(List.of("id"), List.of("id"), ',', 0, false);

  @TempDir Path folder;
  private Progress progress;
  private Path path;
  private OutputFile file;

  @BeforeEach
  void open() throws IOException {
    progress = Progress.open(folder.resolve("progress"));
    progress.begin(json("{}"));
    path = folder.resolve("out");
    file = new OutputFile(path, progress.seal());
  }

  @AfterEach
  void close() throws IOException {
    file.close();
    progress.close();
  }

  @Test
  void keepsTheInputsFormAndGivesClashingColumnsOtherNames() throws IOException {
    Header header = new Header(List.of(" Name", "error"), List.of("name", "error"), ';', 0, true);
    succeed(0, "{'name': '=a, b', 'error': ''}", "{'name': 'c;d', 'error': [1], 'n': 1.50}");

    assertThat(written(header, null))
        .isEqualTo(
            "\uFEFF Name;error;result_name;result_error;n;sluice_error\n=a, b;;\"c;d\";[1];1.50;\n");
  }

  @Test
  void keepsFormulasAsTextAndNumbersAsNumbers() throws IOException {
    succeed(0, "{'id': '@me'}", "{'=a': '=1+1', 'b': ' +x', 'c': '-1+1', 'd': -1.5, 'e': '-2'}");

    assertThat(written(null, null))
        .isEqualTo("id,'=a,b,c,d,e,error\n'@me,'=1+1,' +x,'-1+1,-1.5,-2,\n");
  }

  @Test
  void keepsListsAndObjectsAsJsonInTheirCells() throws IOException {
    succeed(0, "{'id': {'ü': []}}", "{'a': [1.50, {'b': '😀 ]}'}], 'c': null, 'd': {}}");
    succeed(1, "{'id': 1}", "[[7]]");

    assertThat(written(null, null).replace("\"\"", "'"))
        .isEqualTo(
            """
            id,a,c,d,result,error
            "{'ü':[]}","[1.50,{'b':'😀 ]}'}]",,{},,
            1,,,,[[7]],
            """);
  }

  @Test
  void keepsARawResultWithLineEndsOnOneLine() throws IOException {
    JsonNode raw = new POJONode(new RawValue("{\r\n\"a\": 1\n}"));
    progress.end(0, Outcome.success(json("{'id': '0'}"), raw));

    assertThat(written(ID, null)).isEqualTo("id,a,error\n0,1,\n");
  }

  @Test
  void givesALateFieldItsColumnInAFileAndInAPipe() throws IOException {
    ByteArrayOutputStream pipe = new ByteArrayOutputStream();
    List<Output> outputs = List.of(output(file, ID, null), output(new Sink.Pipe(pipe), ID, null));
    for (Output output : outputs) {
      output.begin();
    }
    progress.end(0, Outcome.failure(json("{'id': '0'}"), new NotFoundException("None.")));
    for (int row = 1; row <= 3; row++) {
      succeed(row, "{'id': '" + row + "'}", row < 3 ? "{'a': 1}" : "{'b': 2}");
      for (Output output : outputs) {
        output.advance();
      }
    }
    for (Output output : outputs) {
      output.finish();
    }

    assertThat(Files.readString(path))
        .isEqualTo("id,a,b,error\n0,,,not_found: None.\n1,1,,\n2,1,,\n3,,2,\n")
        .isEqualTo(pipe.toString(UTF_8));
  }

  @Test
  void keepsAFieldBeyondTheSchemaThatAPipeHasNoColumnFor() throws IOException {
    ByteArrayOutputStream pipe = new ByteArrayOutputStream();
    Output output = output(new Sink.Pipe(pipe), ID, json("{'properties': {'a': {}}}"));
    output.begin();
    succeed(0, "{'id': '0'}", "{'a': 1, 'b': 2}");
    output.advance();

    assertThat(pipe.toString(UTF_8).replace("\"", ""))
        .isEqualTo("id,a,error\n0,1,No column for {result:{b:2}}\n");
  }

  @Test
  void stopsAtTheFirstRowThatHasNotEnded() throws IOException {
    succeed(2, "{'id': '2'}", "7");
    succeed(0, "{'id': '0'}", "5");

    assertThat(written(ID, null)).isEqualTo("id,result,error\n0,5,\n");
  }

  @Test
  void knowsItsOwnFileHoweverTornFromAnEditedOne() throws IOException {
    succeed(0, "{'id': 'a\\nb'}", "{'a': 'ü \\ud800'}");
    succeed(1, "{'id': '1'}", "{'a': 2}");
    String text = written(ID, null);
    byte[] whole = Files.readAllBytes(path);

    assertThat(file.inspect()).isEqualTo(Seal.State.WHOLE);
    for (int length = 0; length < whole.length; length++) {
      Files.write(path, Arrays.copyOf(whole, length));
      assertThat(file.inspect()).isEqualTo(Seal.State.TORN);
    }
    Files.writeString(path, text + "2,ha");
    assertThat(file.inspect()).isEqualTo(Seal.State.TORN);
    for (String other : List.of("mine", text + "mine\n", text.replace("1,2", "1,3"))) {
      Files.writeString(path, other);
      assertThat(file.inspect()).isEqualTo(Seal.State.FOREIGN);
    }
  }

  private String written(Header header, JsonNode schema) throws IOException {
    Output output = output(file, header, schema);
    output.begin();
    output.finish();
    return Files.readString(path);
  }

  private Output output(Sink sink, Header header, JsonNode schema) {
    char separator = header == null ? ',' : header.separator();
    return new Output(progress, sink, () -> new TableLayout(separator, header, schema));
  }

  private void succeed(long row, String input, String result) throws IOException {
    progress.end(row, Outcome.success(json(input), json(result)));
  }

  private static JsonNode json(String text) {
    return JsonText.parse(text.replace('\'', '"'));
  }
}
