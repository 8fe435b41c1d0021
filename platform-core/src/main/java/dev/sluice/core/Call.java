package dev.sluice.core;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import tools.jackson.databind.JsonNode;

/**
 * The answer to one call of a tool. It always completes: with the result, or with a {@link
 * dev.sluice.spi.error.LLMReadableCheckedException}.
 *
 * <p>Cancelling it, or completing it first as {@code orTimeout} does, stops the job. Dependent
 * stages run on Sluice's virtual threads, where they may block. As with any future, though, a
 * thread of yours that completes it, waits on it or adds a stage late may run them itself.
 */
public abstract class Call extends CompletableFuture<JsonNode> {
  protected Call() {}

  /** Returns what the call waits for just now, or nothing if it is running or done. */
  public abstract Optional<Wait> waiting();

  /**
   * Returns how many requests have begun to leave for this call, through all its attempts,
   * redirects and nested calls. Those that a tool sends by its own transport, or through a client
   * from a thread of its own, are not seen.
   */
  public abstract int requestsSent();
}
