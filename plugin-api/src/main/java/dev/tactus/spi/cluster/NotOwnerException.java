package dev.tactus.spi.cluster;

import java.io.IOException;

/** A shared journal has refused a write for good, since the match is not as this node left it. */
public final class NotOwnerException extends IOException {
  private static final long serialVersionUID = 1;

  private final boolean isLoss;

  /** See {@link #isLoss}. */
  public NotOwnerException(String message, boolean isLoss) {
    super(message);
    this.isLoss = isLoss;
  }

  /** True if the journal has lost what it had accepted; false if another node has taken over. */
  public boolean isLoss() {
    return isLoss;
  }
}
