package dev.sluice.launcher.batch.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import dev.sluice.launcher.batch.input.Header;
import dev.sluice.launcher.batch.input.Text;
import dev.sluice.launcher.batch.progress.Outcome;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** CSV or TSV: the input's columns, the result's fields, and {@code error}. */
public final class TableLayout implements Layout {
  private static final String FORMULA_SIGNS = "=+-@";
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d++(\\.\\d*+)?|\\.\\d++)([eE][+-]?\\d++)?");

  private final @Nullable Header source;
  private final Columns inputs;
  private final Columns results;
  private final boolean knowsColumns;
  private final StringWriter text = new StringWriter();
  private final CsvWriter writer;

  /**
   * Starts with the columns that the input and the tool declare.
   *
   * @param source the input's header, or null for JSON Lines
   * @param schema the tool's output schema, if it has one
   */
  public TableLayout(char separator, @Nullable Header source, @Nullable JsonNode schema) {
    List<String> declared =
        schema == null ? List.of() : List.copyOf(schema.path("properties").propertyNames());
    this.source = source;
    this.inputs = new Columns(source == null ? List.of() : source.keys(), "input");
    this.results = new Columns(declared, "result");
    this.knowsColumns = source != null && !declared.isEmpty();
    this.writer =
        CsvWriter.builder()
            .fieldSeparator(separator)
            .lineDelimiter(LineDelimiter.LF)
            .bufferSize(0)
            .build(text);
  }

  @Override
  public byte[] header() {
    List<String> keys = inputs.showAll();
    List<String> titles =
        new ArrayList<>(
            source == null ? keys.stream().map(TableLayout::asText).toList() : source.titles());
    Set<String> taken = new HashSet<>(titles.stream().map(Text::key).toList());
    String error = unique("error", "sluice_", taken);
    results.showAll().forEach(name -> titles.add(asText(unique(name, "result_", taken))));
    titles.add(error);
    if (source != null && source.byteOrderMark()) {
      text.write('\uFEFF');
    }
    return record(titles);
  }

  @Override
  public byte[] line(Outcome outcome) {
    JsonNode row = outcome.toFields();
    ObjectNode rest = JsonNodeFactory.instance.objectNode();
    List<String> cells = new ArrayList<>();
    for (JsonNode value : inputs.spread(row.path("input"), rest)) {
      cells.add(source == null ? asText(Text.of(value)) : Text.of(value));
    }
    results.spread(row.path("result"), rest).forEach(value -> cells.add(asText(Text.of(value))));
    JsonNode error = row.path("error");
    String failure =
        error.isObject() ? Text.of(error.path("code")) + ": " + Text.of(error.path("message")) : "";
    cells.add(rest.isEmpty() ? failure : (failure + " No column for " + rest).strip());
    return record(cells);
  }

  @Override
  public boolean knowsColumns() {
    return knowsColumns;
  }

  @Override
  public boolean hasOutgrownHeader() {
    return inputs.hasGrown() || results.hasGrown();
  }

  private byte[] record(List<String> cells) {
    writer.writeRecord(cells);
    byte[] line = text.toString().getBytes(UTF_8);
    text.getBuffer().setLength(0);
    return line;
  }

  private static String unique(String name, String prefix, Set<String> taken) {
    return taken.add(Text.key(name)) ? name : unique(prefix + name, prefix, taken);
  }

  /** Keeps a spreadsheet from taking a cell for a formula. */
  private static String asText(String cell) {
    String visible = cell.stripLeading();
    boolean signed = !visible.isEmpty() && FORMULA_SIGNS.indexOf(visible.charAt(0)) >= 0;
    return signed && !NUMBER.matcher(cell).matches() ? "'" + cell : cell;
  }
}
