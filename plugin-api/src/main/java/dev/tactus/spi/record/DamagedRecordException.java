package dev.tactus.spi.record;

import java.io.IOException;

/** A record can't be read past some point. */
public final class DamagedRecordException extends IOException {
  private static final long serialVersionUID = 1;

  private final boolean isTornTail;

  /** The message has the byte offset and the cause. */
  public DamagedRecordException(long offset, String cause, boolean isTornTail) {
    super("damage at byte " + offset + ": " + cause);
    this.isTornTail = isTornTail;
  }

  /** Whether it looks like a write that was cut short, with nothing of value after it. */
  public boolean isTornTail() {
    return isTornTail;
  }
}
