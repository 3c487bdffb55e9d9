package dev.tactus.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

/**
 * A failure that may be shown to a client. Thrown from a handler, or failing the stage given to
 * {@code replyWith}, it becomes the reply; any other exception becomes a 500 with no detail.
 */
public final class TactusException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int code;
  private final String reason;

  /**
   * Makes a failure with one of the protocol's codes.
   *
   * @param code from 400 to 599
   * @param reason a stable word for programs, such as {@code not_your_turn}
   * @param message a sentence for people
   */
  public TactusException(int code, String reason, String message) {
    // These are answers, not bugs, so a stack trace would only cost time.
    super(message, null, false, false);
    if (code < 400 || code > 599) {
      throw new IllegalArgumentException("a failure's code is from 400 to 599, not " + code);
    }
    this.code = code;
    this.reason = requireNonNull(reason, "reason");
  }

  /** The game's own refusal: code 422. */
  public static TactusException refused(String reason, String message) {
    return new TactusException(422, reason, message);
  }

  /** The protocol's code, such as 503. */
  public int code() {
    return code;
  }

  /** The stable word for programs. */
  public String reason() {
    return reason;
  }

  @Override
  public String getMessage() {
    return requireNonNullElse(super.getMessage(), reason);
  }
}
