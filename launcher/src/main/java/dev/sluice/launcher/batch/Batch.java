package dev.sluice.launcher.batch;

import dev.sluice.core.Platform;
import dev.sluice.core.ToolInfo;
import dev.sluice.launcher.batch.input.Input;
import dev.sluice.launcher.batch.input.Row;
import dev.sluice.launcher.batch.input.Rows;
import dev.sluice.spi.error.InvalidInputException;
import java.io.IOException;
import java.util.OptionalLong;
import tools.jackson.databind.JsonNode;

/**
 * What is to be sent, and through what.
 *
 * @param rows those of the shard, in the pass over the input that feeds the run
 * @param total how many they are, unless they come from a pipe
 */
record Batch(Platform platform, ToolInfo tool, Input input, Rows rows, OptionalLong total) {
  /** Surveys the input, and starts the pass. */
  static Batch of(Platform platform, ToolInfo tool, Input input, Shard shard) throws IOException {
    OptionalLong total = input.survey().stream().map(shard::shareOf).findAny();
    return new Batch(platform, tool, input, shard.of(input.rows()), total);
  }

  /** Returns what the tool gets for a row. */
  JsonNode inputFor(Row row) throws InvalidInputException {
    return input.mapping().apply(row, rows.header());
  }
}
