package dev.tactus.core.snapshot;

import dev.tactus.core.service.OutOfMemory;
import java.lang.reflect.InvocationTargetException;
import org.jspecify.annotations.Nullable;

/** A state can't be saved or restored. The message is for the game's author. */
public final class SnapshotException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public SnapshotException(String message) {
    super(message);
  }

  private SnapshotException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  /** Names the field that a failure is about. */
  static SnapshotException at(String path, Throwable failure) {
    OutOfMemory.rethrow(failure);
    Throwable cause = failure instanceof InvocationTargetException ? failure.getCause() : failure;
    return cause instanceof SnapshotException own
        ? new SnapshotException(path + ": " + own.getMessage(), own.getCause())
        : new SnapshotException(path + ": " + cause, cause);
  }

  static SnapshotException damaged() {
    return new SnapshotException("the snapshot is damaged");
  }
}
