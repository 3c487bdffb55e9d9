package dev.tactus.redis;

import java.security.AccessController;
import java.security.PrivilegedAction;

/** Makes this plugin's threads. */
final class Threads {
  private Threads() {}

  /**
   * A new thread inherits its maker's class loader and access context. Either would keep a game's
   * plugin in memory after a reload, if that game's call happened to start the thread.
   */
  @SuppressWarnings("removal")
  static Thread daemon(String name, Runnable task) {
    Thread thread =
        AccessController.doPrivileged(
            (PrivilegedAction<Thread>) () -> new Thread(null, task, name, 0, false));
    thread.setContextClassLoader(Threads.class.getClassLoader());
    thread.setDaemon(true);
    return thread;
  }
}
