package dev.tactus.core.service;

/**
 * For the threads that run plugins' code, whatever {@code -Xss} says: native code, such as Lua,
 * would overrun a small stack and crash the process.
 */
public final class DeepStack {
  static final long BYTES = 2 << 20;

  private DeepStack() {}

  public static Thread thread(Runnable task, String name) {
    return new Thread(null, task, name, BYTES);
  }
}
