package dev.sluice.launcher.batch;

import dev.sluice.spi.error.ErrorCode;
import dev.sluice.spi.error.ExternalServiceException;
import dev.sluice.spi.error.Http403Exception;
import dev.sluice.spi.error.LLMReadableCheckedException;
import dev.sluice.spi.error.LimitStoreException;
import java.util.Set;

/** What a failure says about the rows after it. */
enum Fault {
  /** Nothing that a row can cause: its service or the limit store cannot be reached. */
  OUTAGE,
  /** The service does not accept the key, or the account behind it has no money left. */
  ACCOUNT,
  /** The account's quota is spent for good, and each reply that says so lengthens a pause. */
  SPENT,
  /** The service forbids the call, which may be for the key's sake or the row's. */
  FORBIDDEN,
  /** It strikes single rows as often as all of them. */
  UNCLEAR;

  private static final int TOO_MANY_REQUESTS = 429;
  private static final Set<Integer> UNPAID_STATUSES = Set.of(400, 402, TOO_MANY_REQUESTS);

  /**
   * Classifies a failure that is not plainly its row's {@linkplain #isOwn own}.
   *
   * @param fixedServices those with one address; with any other, each row may name its own host
   */
  static Fault of(LLMReadableCheckedException failure, Set<String> fixedServices) {
    if (failure instanceof LimitStoreException) {
      return OUTAGE;
    }
    if (failure.getService() != null && !fixedServices.contains(failure.getService())) {
      return UNCLEAR;
    }
    if (failure.getCode() == ErrorCode.UNAUTHORIZED) {
      return failure instanceof Http403Exception ? FORBIDDEN : ACCOUNT;
    }
    if (isUnpaid(failure)) {
      return status(failure) == TOO_MANY_REQUESTS ? SPENT : ACCOUNT;
    }
    return isUnreachable(failure) ? OUTAGE : UNCLEAR;
  }

  /** Returns whether the row is malformed, or asks for what does not exist. */
  static boolean isOwn(LLMReadableCheckedException failure) {
    return failure.getCode() == ErrorCode.INVALID_INPUT || failure.getCode() == ErrorCode.NOT_FOUND;
  }

  /**
   * Returns whether a call that failed like this changed nothing: no request left, or its only one
   * was turned away.
   */
  static boolean hadNoEffect(LLMReadableCheckedException failure, int requestsSent) {
    if (failure.getCode() == ErrorCode.UNAUTHORIZED || isUnpaid(failure)) {
      return requestsSent <= 1;
    }
    return requestsSent == 0 && (failure instanceof LimitStoreException || isUnreachable(failure));
  }

  /** A 400 or 429 is {@code upstream} only where a client has read it as a spent quota. */
  private static boolean isUnpaid(LLMReadableCheckedException failure) {
    return failure.getCode() == ErrorCode.UPSTREAM && UNPAID_STATUSES.contains(status(failure));
  }

  private static int status(LLMReadableCheckedException failure) {
    return failure.toJson().at("/error/status").asInt(0);
  }

  private static boolean isUnreachable(LLMReadableCheckedException failure) {
    return failure instanceof ExternalServiceException external
        && switch (external.getKind()) {
          case NAME_LOOKUP, REFUSED, TLS_HANDSHAKE, CONNECT_TIMEOUT -> true;
          case RESPONSE_TIMEOUT, CLOSED, BAD_REPLY -> false;
        };
  }
}
