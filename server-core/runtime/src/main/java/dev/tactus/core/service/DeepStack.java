package dev.tactus.core.service;

/**
 * Creates threads with a large stack, whatever {@code -Xss} says. Plugins' native code, such as
 * Lua, would overflow a small stack and crash the process. They inherit no thread-local values,
 * which may be a plugin's.
 */
public final class DeepStack {
  static final long BYTES = 2 << 20;

  private DeepStack() {}

  public static Thread thread(Runnable task, String name) {
    return new Thread(null, task, name, BYTES, false);
  }
}
