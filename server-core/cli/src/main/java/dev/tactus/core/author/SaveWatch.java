package dev.tactus.core.author;

import java.time.Duration;

/**
 * Builds a project, and rebuilds it whenever its files have changed and then stayed the same for
 * one poll.
 */
public final class SaveWatch implements AutoCloseable {
  private static final Duration INTERVAL = Duration.ofMillis(150);

  private final JavaProject project;
  private final Thread thread = new Thread(this::watch, "dev-build");
  private Runnable onBuilt = () -> {};
  private long built;

  public SaveWatch(JavaProject project) {
    this.project = project;
  }

  /** Builds on the caller's thread, and returns whether that went well. */
  public boolean build() throws InterruptedException {
    built = project.stamp();
    return project.build();
  }

  /** From now on builds at each save, and runs {@code onBuilt} after each good build. */
  public void start(Runnable onBuilt) {
    this.onBuilt = onBuilt;
    thread.setDaemon(true);
    thread.start();
  }

  private void watch() {
    try {
      for (long seen = built; ; ) {
        Thread.sleep(INTERVAL.toMillis());
        long now = project.stamp();
        if (now == seen && now != built && build()) {
          onBuilt.run();
        }
        seen = now;
      }
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    thread.interrupt();
  }
}
