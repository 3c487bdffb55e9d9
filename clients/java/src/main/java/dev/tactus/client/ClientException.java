package dev.tactus.client;

/** A failure with a code of the protocol's: the server's own, or the client's in its stead. */
public final class ClientException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int code;
  private final String reason;

  ClientException(int code, String reason, String message) {
    // It is made on the client's loop, whose stack says nothing about the request.
    super(code + " " + reason + ": " + message, null, true, false);
    this.code = code;
    this.reason = reason;
  }

  /** As in the protocol: 422 for a game's refusal, 504 for a missed deadline, and so on. */
  public int code() {
    return code;
  }

  /** A stable word for programs, such as {@code not_your_turn}. */
  public String reason() {
    return reason;
  }
}
