package dev.tactus.core.value;

import org.jspecify.annotations.Nullable;

/** A value that can't be sent or stored. The message names the field. */
public final class BadValueException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  public BadValueException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
