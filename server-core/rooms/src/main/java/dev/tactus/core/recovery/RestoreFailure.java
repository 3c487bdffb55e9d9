package dev.tactus.core.recovery;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A match can't be restored now. Its record is as it was, and the message is for the operator. */
public final class RestoreFailure extends IOException {
  private static final long serialVersionUID = 1;

  private final String kind;
  private final @Nullable Duration penalty;

  public RestoreFailure(String cause, String kind, @Nullable Duration penalty) {
    super(cause);
    this.kind = kind;
    this.penalty = penalty;
  }

  /** Empty if the record can't be read. */
  public String kind() {
    return kind;
  }

  /** How long to wait, if another try could harm the node. */
  public Optional<Duration> penalty() {
    return Optional.ofNullable(penalty);
  }
}
