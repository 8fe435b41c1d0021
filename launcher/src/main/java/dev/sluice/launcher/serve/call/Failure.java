package dev.sluice.launcher.serve.call;

import dev.sluice.spi.error.ErrorCode;
import dev.sluice.spi.error.LLMReadableCheckedException;
import java.util.concurrent.CancellationException;
import org.slf4j.LoggerFactory;

/** Gives whatever ended a request the common form of a failure. */
public final class Failure {
  private Failure() {}

  /** A fault of the server's own goes to the log, and the client learns only its kind. */
  public static LLMReadableCheckedException of(Throwable thrown) {
    return switch (thrown) {
      case LLMReadableCheckedException typed -> typed;
      case CancellationException cancelled ->
          new LLMReadableCheckedException(ErrorCode.CANCELLED, "The call was cancelled.");
      default -> {
        LoggerFactory.getLogger(Failure.class).warn("A request failed.", thrown);
        yield new LLMReadableCheckedException(
            "Sluice failed with %s; report this to the operator."
                .formatted(thrown.getClass().getSimpleName()),
            thrown);
      }
    };
  }
}
