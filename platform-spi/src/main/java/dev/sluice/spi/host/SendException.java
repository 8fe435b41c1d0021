package dev.sluice.spi.host;

import dev.sluice.spi.error.ExternalServiceException;
import dev.sluice.spi.error.LLMReadableCheckedException;
import java.io.IOException;

/**
 * Carries a typed failure through HttpClient's methods, which can throw only an {@code
 * IOException}.
 */
public final class SendException extends IOException {
  private final LLMReadableCheckedException failure;

  /** Wraps the failure, which becomes the cause. */
  public SendException(LLMReadableCheckedException failure) {
    super(failure.getMessage(), failure);
    this.failure = failure;
  }

  /** Returns the typed failure. One that is the service's fault is given these names. */
  public LLMReadableCheckedException getFailure(String service, String endpoint) {
    return failure instanceof ExternalServiceException external
        ? external.at(service, endpoint)
        : failure;
  }
}
