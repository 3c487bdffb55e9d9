package dev.tactus.core.plugin;

import dev.tactus.core.io.PeriodicTask;
import dev.tactus.core.timer.Scheduler;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.Executor;

/**
 * Checks the plugin folders every two seconds, and reloads once a change has stopped. It polls,
 * because network and container mounts often give no file events.
 */
public final class FolderWatch implements AutoCloseable {
  private static final Duration INTERVAL = Duration.ofSeconds(2);
  private static final Duration RECHECK_DELAY = Duration.ofMillis(250);

  /** A build tool may delete a jar some time before it writes the next. */
  private static final Duration REMOVAL_WAIT = Duration.ofSeconds(3);

  private final Plugins plugins;
  private final Reloader reloader;
  private final Scheduler clock;
  private final PeriodicTask task;
  private long seen;
  private long seenSince;
  private OptionalLong applied = OptionalLong.empty();

  public FolderWatch(Plugins plugins, Reloader reloader, Scheduler clock, Executor blocking) {
    this.plugins = plugins;
    this.reloader = reloader;
    this.clock = clock;
    this.task = new PeriodicTask("follow the plugins' folders", clock, blocking, this::look);
    task.start();
  }

  private Duration look() {
    long stamp =
        FileStamp.of(plugins.folders.files())
            + plugins.watched.values().stream()
                .mapToLong(paths -> FileStamp.of(paths.keySet()))
                .sum();
    if (stamp != seen) {
      seen = stamp;
      seenSince = clock.nanos();
      return RECHECK_DELAY;
    }
    if (!applied.equals(OptionalLong.of(stamp))
        && reloader.follow(clock.nanos() - seenSince >= REMOVAL_WAIT.toNanos())) {
      applied = OptionalLong.of(stamp);
    }
    return INTERVAL;
  }

  @Override
  public void close() {
    task.stop();
  }
}
