package dev.tactus.core.io;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tactus.core.timer.Scheduler;
import dev.tactus.core.timer.Throttle;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Blocking maintenance work that runs when it is due or asked for. Runs never overlap. */
public final class PeriodicTask {
  private static final Logger LOG = LoggerFactory.getLogger("node");
  private static final Duration RETRY = Duration.ofMillis(500);

  public interface Work {
    /** Returns the delay before the next run. */
    Duration run() throws IOException;
  }

  private final String what;
  private final Scheduler clock;
  private final Executor blocking;
  private final Work work;
  private final Throttle warnings;
  private Scheduler.Alarm alarm = Scheduler.Alarm.NONE;
  private @Nullable CompletableFuture<Void> next;
  private boolean isRunning;
  private boolean isStarted;

  /** {@code what} completes the log message "Can't ... for now". */
  public PeriodicTask(String what, Scheduler clock, Executor blocking, Work work) {
    this.what = what;
    this.clock = clock;
    this.blocking = blocking;
    this.work = work;
    this.warnings = new Throttle(clock, Duration.ofSeconds(10));
  }

  /** Runs it for the first time. */
  public synchronized CompletableFuture<Void> start() {
    isStarted = true;
    return runSoon();
  }

  /** Completes after a run that starts after this call, even if that run fails. */
  public synchronized CompletableFuture<Void> runSoon() {
    if (!isStarted) {
      return completedFuture(null);
    }
    if (next == null) {
      next = new CompletableFuture<>();
    }
    CompletableFuture<Void> awaited = next;
    if (!isRunning) {
      alarm.cancel();
      isRunning = true;
      try {
        blocking.execute(this::run);
      } catch (RejectedExecutionException busy) {
        scheduleNext(RETRY);
      }
    }
    return awaited;
  }

  private void run() {
    for (CompletableFuture<Void> awaited = take(null); awaited != null; ) {
      Duration pause = RETRY;
      try {
        pause = work.run();
      } catch (Throwable failure) {
        if (warnings.tryPass()) {
          LOG.warn("Can't {} for now: {}", what, failure.toString());
        }
      }
      awaited.complete(null);
      awaited = take(pause);
    }
  }

  /** Returns the next run if one was requested. Otherwise schedules one after {@code pause}. */
  private synchronized @Nullable CompletableFuture<Void> take(@Nullable Duration pause) {
    CompletableFuture<Void> awaited = next;
    next = null;
    if (awaited != null && !isStarted) {
      awaited.complete(null);
      awaited = null;
    }
    if (awaited == null) {
      scheduleNext(requireNonNullElse(pause, RETRY));
    }
    return awaited;
  }

  private void scheduleNext(Duration pause) {
    isRunning = false;
    alarm = clock.after(pause, this::runSoon);
  }

  /** Lets the current run finish, and starts no more. */
  public synchronized void stop() {
    isStarted = false;
  }
}
