package dev.tactus.core.service;

import org.jspecify.annotations.Nullable;

/**
 * An {@link OutOfMemoryError} is the machine's failure, and never a plugin's answer. The launcher
 * has the JVM exit when its heap is full. This deals with the other kinds, such as direct memory.
 */
public final class OutOfMemory {
  private static final int DEEPEST_CAUSE = 16;

  private OutOfMemory() {}

  private static @Nullable OutOfMemoryError behind(Throwable failure) {
    Throwable cause = failure;
    for (int depth = 0; cause != null && depth < DEEPEST_CAUSE; depth++, cause = cause.getCause()) {
      if (cause instanceof OutOfMemoryError error) {
        return error;
      }
    }
    return null;
  }

  /** Throws the error that has caused this failure, if one has. */
  public static void rethrow(Throwable failure) {
    OutOfMemoryError error = behind(failure);
    if (error != null) {
      throw error;
    }
  }

  /**
   * Treats such an error as uncaught, which ends the process of a node. Returns whether there was
   * one.
   */
  public static boolean report(Throwable failure) {
    OutOfMemoryError error = behind(failure);
    if (error != null) {
      Thread thread = Thread.currentThread();
      thread.getUncaughtExceptionHandler().uncaughtException(thread, error);
    }
    return error != null;
  }
}
