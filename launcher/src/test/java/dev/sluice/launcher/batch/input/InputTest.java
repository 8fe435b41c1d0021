package dev.sluice.launcher.batch.input;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.launcher.cli.InputFields;
import dev.sluice.launcher.cli.JsonText;
import dev.sluice.launcher.cli.UsageException;
import dev.sluice.spi.error.InvalidInputException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InputTest {
  private static final InputFields FIELDS =
      new InputFields(
          JsonText.parse(
              """
              {"properties": {"address": {"type": "string"}, "zip": {"type": "string"},
                "size": {"type": "number"}, "count": {"type": "integer"},
                "tags": {"type": "array", "items": {"type": "string"}}},
               "required": ["address"], "additionalProperties": false}"""));

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,address,zip\n1,\"2, rue\",01220\n2,Zürich,\n",
        "\uFEFFid, Address ,ZIP\r\n\r\n1,\"2, rue\",01220\r\n,,\r\n  \r\n2,Zürich,",
        "id;address;zip\r1;2, rue;01220\r2;Zürich;\r",
        "id\taddress\tzip\n1\t2, rue\t01220\n2\tZürich\t\n",
        "id, address, zip\n1, \"2, rue\", 01220\n2,\u00a0Zürich , \n",
        "Our \"shops\", 2026\n,,\nid,address,zip\n1,\"2, rue\",01220\n2,Zürich,\n",
        "Address\nid,address,zip\n1,\"2, rue\",01220\n2,Zürich,\n",
        "sep=;\n\"the\nid\";address;zip;\n1;2, rue;01220;\n2;Zürich;\n"
      })
  void readsATableHoweverItWasSaved(String text) throws IOException {
    assertThat(read("a.csv", text))
        .containsExactly("{'address':'2, rue','zip':'01220'}", "{'address':'Zürich'}");
  }

  @Test
  void readsASoleColumnWhole() throws IOException {
    assertThat(read("a.csv", "address\n2, rue; b\n\"3, rue\"\n"))
        .containsExactly("{'address':'2, rue; b'}", "{'address':'3, rue'}");
  }

  @Test
  void failsAMisshapenRowAlone() throws IOException {
    List<String> rows =
        read(
            "a.csv", "id,address\n1\n2,a,b\n3,\"open\n4,d\n5,\"x\"y\n6,\"two\n\"\"lines\"\n7,g,\n");

    assertThat(rows)
        .satisfiesExactly(
            row -> assertThat(row).startsWith("Line 2 has cells for only 1 of the 2"),
            row -> assertThat(row).startsWith("Line 3 has 3 cells").contains("[b]"),
            row -> assertThat(row).startsWith("Line 4 has a quote"),
            row -> assertThat(row).isEqualTo("{'address':'d'}"),
            row -> assertThat(row).startsWith("Line 6 has a quote"),
            row -> assertThat(row).isEqualTo("{'address':'two\\n\\'lines'}"),
            row -> assertThat(row).startsWith("Line 9 has 3 cells"));
  }

  @Test
  void takesQuotesInUnquotedTabSeparatedTextAsTheyAre() throws IOException {
    assertThat(read("a.tsv", "id\taddress\n1\t\"Big\" house\n"))
        .containsExactly("{'address':'\\'Big\\' house'}");
  }

  @Test
  void readsDecimalCommasAndGuessesNoThousands() throws IOException {
    assertThat(read("a.csv", "address;size;count\na;1.234;\nb;47,37;\nc;8,541;7\nd;;1.000\n"))
        .satisfiesExactly(
            row -> assertThat(row).startsWith("Line 2 has 1.234 for size"),
            row -> assertThat(row).isEqualTo("{'address':'b','size':47.37}"),
            row -> assertThat(row).isEqualTo("{'address':'c','size':8.541,'count':7}"),
            row -> assertThat(row).startsWith("Line 5 has 1.000 for count"));
    assertThat(read("a.csv", "address,size\na,1.234\nb,\"1,234\"\n"))
        .satisfiesExactly(
            row -> assertThat(row).isEqualTo("{'address':'a','size':1.234}"),
            row -> assertThat(row).startsWith("Line 3 has 1,234 for size"));
  }

  @Test
  void failsACellThatDoesNotFitItsFieldWithoutACall() throws IOException {
    assertThat(read("a.csv", "address;size;count\na;1.234,5;\nb;;many\nc;\u22122;007\n"))
        .containsExactly(
            "Line 2 has a value for size that is not of the type number.",
            "Line 3 has a value for count that is not of the type integer.",
            "{'address':'c','size':-2,'count':7}");
  }

  @Test
  void readsAListUnlessItsCommasMayBelongToOneItem() throws IOException {
    assertThat(read("a.csv", "address;tags\na;x,y\nb;[\"x, y\"]\nc;Hello, world\nd;47,37\n"))
        .satisfiesExactly(
            row -> assertThat(row).isEqualTo("{'address':'a','tags':['x','y']}"),
            row -> assertThat(row).isEqualTo("{'address':'b','tags':['x, y']}"),
            row -> assertThat(row).startsWith("Line 4 has a value for tags whose items"),
            row -> assertThat(row).startsWith("Line 5 has a value for tags whose items"));
  }

  @Test
  void readsJsonLinesAndFailsABrokenOneAlone() throws IOException {
    String text =
        """
        \uFEFF{"id": 1, " Address": " a", "size": 0.10, "count": "3"}

        {"address": "b"
        [1]
        {"id": 5}
        """;

    assertThat(read("a.txt", text))
        .satisfiesExactly(
            row -> assertThat(row).isEqualTo("{'address':' a','size':0.10,'count':3}"),
            row -> assertThat(row).startsWith("Line 3 is not valid JSON"),
            row -> assertThat(row).startsWith("Line 4 is not a JSON object"),
            row -> assertThat(row).isEqualTo("Line 5 has no address."));
  }

  @Test
  void buildsFieldsFromColumnsAndConstants() throws IOException {
    String text = "Street;PLZ;area\n{PLZ} $1;01220;1,5\n;;2\n";

    assertThat(read("a.csv", text, "address={street}, {plz} {{x}}", "size={area}", "COUNT=3"))
        .containsExactly(
            "{'address':'{PLZ} $1, 01220 {x}','size':1.5,'count':3}",
            "Line 3 has no street or plz.");
  }

  @Test
  void refusesWhatNoRowCouldSurvive() {
    assertRefused("id,street\n1,a\n", "no column named address (it has id, street)");
    assertRefused("address,ADDRESS\na,b\n", "two columns named address");
    assertRefused("", "is empty");
    assertRefused("Address, March 2026\nid,address\n1,a\n", "Line 1 or line 2");
    assertRefused("address\na\n", "no column named town", "address={town}");
    assertRefused("address\na\n", "the tool has only", "adress={address}");
    assertRefused("address\na\n", "brace is not closed", "address={address");
    assertRefused("address\n" + "a".repeat(Lines.MOST_CHARACTERS + 1), "Line 2");
    assertThatThrownBy(() -> read("a.jsonl", "{\"street\": \"a\"}\n{\"street\": \"b\"}\n"))
        .hasMessageContainingAll("No row", "Line 1 has no address");
  }

  @Test
  void refusesAnotherEncodingByLineAndReadsItWhenNamed() throws IOException {
    Charset windows = Charset.forName("windows-1252");
    String text = "address\n" + "Bern\n".repeat(5000) + "Zürich\n";
    Path file = Files.writeString(folder.resolve("a.csv"), text, windows);

    assertThatThrownBy(() -> read(file, UTF_8)).hasMessageContainingAll("Line 5002", "--encoding");
    assertThat(read(file, windows)).endsWith("{'address':'Zürich'}");
    assertThat(read(Files.writeString(file, text, UTF_16), UTF_16))
        .endsWith("{'address':'Zürich'}");
  }

  @Test
  void noticesAFileThatChangesAfterItsSurvey() throws IOException {
    Path file = Files.writeString(folder.resolve("a.csv"), "address\na\n");
    try (Input input = Input.open(file.toString(), UTF_8, new Mapping(FIELDS, List.of()), true)) {
      input.survey();
      Files.writeString(file, "address\nb\n");
      input.rows().next();

      assertThatThrownBy(input::requireUnchanged).hasMessageContaining("changed during the run");
    }
  }

  private void assertRefused(String text, String message, String... maps) {
    assertThatThrownBy(() -> read("a.csv", text, maps))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining(message);
  }

  private List<String> read(String name, String text, String... maps) throws IOException {
    return read(Files.writeString(folder.resolve(name), text), UTF_8, maps);
  }

  /** Returns each row's input with single quotes, or why it has none. */
  private static List<String> read(Path file, Charset encoding, String... maps) throws IOException {
    Mapping mapping = new Mapping(FIELDS, List.of(maps));
    List<String> all = new ArrayList<>();
    try (Input input = Input.open(file.toString(), encoding, mapping, true)) {
      input.survey();
      Rows rows = input.rows();
      for (Row row = rows.next(); row != null; row = rows.next()) {
        try {
          all.add(mapping.apply(row, rows.header()).toString().replace('"', '\''));
        } catch (InvalidInputException e) {
          all.add(e.getMessage());
        }
      }
      input.requireUnchanged();
    }
    return all;
  }
}
