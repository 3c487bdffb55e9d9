package dev.tactus.core.config;

/** An operator's mistake. It is shown as one line, and the exit status is 2. */
public final class ConfException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public ConfException(String message) {
    super(message);
  }
}
