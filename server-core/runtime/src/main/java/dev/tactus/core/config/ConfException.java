package dev.tactus.core.config;

/** The operator's mistake, shown as one line with exit status 2. */
public final class ConfException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public ConfException(String message) {
    super(message);
  }
}
