package dev.tactus.core.playback;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tactus.core.io.BlockingPool;
import dev.tactus.core.replay.PlaybackCursor;
import dev.tactus.core.replay.PlaybackSource;
import dev.tactus.core.replay.VisibleStep;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.timer.Scheduler;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gives out a reel's scenes on time. The reel runs off the workers, one job at a time. */
final class PlaybackTimeline {
  /** However fast the playback, viewers get at most one state in this time. */
  private static final long SHORTEST_WAIT = Duration.ofMillis(10).toNanos();

  private static final long NONE = -1;

  interface Screen {
    /** The scenes that have come due, in order. */
    void show(List<VisibleStep> scenes);

    /** A seek has arrived. */
    void cutTo(VisibleStep still);

    void onEnd(PlaybackCursor.Ending ending);

    void onFailure(Throwable failure);
  }

  private final PlaybackSource programme;
  private final PlaybackCursor cursor;
  private final Executor blocking;
  private final Scheduler clock;
  private final ServiceCell cell;
  private final Screen screen;
  private final Queue<VisibleStep> ahead = new ArrayDeque<>();
  private CompletionStage<?> job = completedFuture(null);
  private boolean isBusy;
  private int refillAt;
  private PlaybackCursor.@Nullable Ending ending;

  /** The match time that was showing at the node's time {@link #since}. */
  private long shown;

  private long since;

  /** How far the reel has been read. A playback that outruns its reel waits here. */
  private long horizon;

  private long sought;
  private double speed;
  private boolean paused;
  private long timer;

  PlaybackTimeline(
      PlaybackSource programme, double speed, Executor blocking, ServiceCell cell, Screen screen) {
    this.programme = programme;
    this.cursor = new PlaybackCursor(programme);
    this.speed = speed;
    this.blocking = blocking;
    this.clock = cell.services().clock();
    this.cell = cell;
    this.screen = screen;
    this.sought = programme.start();
  }

  private long now() {
    if (sought != NONE) {
      return sought;
    }
    long run = paused ? 0 : (long) ((clock.nanos() - since) * speed);
    return Math.min(shown + run, horizon);
  }

  private void markTime() {
    shown = now();
    since = clock.nanos();
  }

  long positionMillis() {
    return TimeUnit.NANOSECONDS.toMillis(now() - programme.start());
  }

  long lengthMillis() {
    return TimeUnit.NANOSECONDS.toMillis(programme.end() - programme.start());
  }

  double speed() {
    return speed;
  }

  boolean isPaused() {
    return paused;
  }

  boolean isAtEnd() {
    return sought == NONE && ending != null && ahead.isEmpty() && shown >= horizon;
  }

  /** This and the next two take effect at the next {@link #run}. */
  void setSpeed(double wanted) {
    markTime();
    speed = wanted;
  }

  void setPaused(boolean wanted) {
    markTime();
    paused = wanted;
  }

  void seek(long millis) {
    sought =
        millis >= lengthMillis() && millis > 0
            ? programme.end()
            : programme.start() + TimeUnit.MILLISECONDS.toNanos(millis);
    ahead.clear();
    ending = null;
  }

  /** Shows what is due, and sees to what follows. */
  void run() {
    cell.timers().cancel(timer);
    if (sought != NONE) {
      long target = sought;
      start(() -> cursor.windTo(target), still -> still.ifPresent(found -> arrive(target, found)));
      return;
    }
    markTime();
    List<VisibleStep> due = new ArrayList<>();
    while (!ahead.isEmpty() && ahead.element().nanos() <= shown) {
      due.add(ahead.remove());
    }
    screen.show(due);
    if (ending == null && ahead.size() <= refillAt) {
      start(cursor::next, this::take);
    }
    if (paused) {
      return;
    }
    if (isAtEnd()) {
      screen.onEnd(requireNonNull(ending));
    } else if (shown < horizon) {
      long next = ahead.isEmpty() ? horizon : ahead.element().nanos();
      long wait = Math.max(SHORTEST_WAIT, (long) Math.ceil((next - shown) / speed));
      timer = cell.timers().at(since + wait, this::run);
    }
  }

  private void arrive(long target, VisibleStep still) {
    if (sought == target) {
      markTime();
      horizon = target;
      sought = NONE;
      screen.cutTo(still);
    }
  }

  private void take(PlaybackCursor.Batch batch) {
    if (sought == NONE) {
      markTime();
      ahead.addAll(batch.scenes());
      refillAt = batch.scenes().size() / 2;
      ending = batch.ending();
      batch.scenes().forEach(scene -> horizon = Math.max(horizon, scene.nanos()));
      horizon = ending == null ? horizon : Math.max(horizon, programme.end());
    }
  }

  private <T> void start(Callable<T> work, Consumer<T> then) {
    if (isBusy) {
      return;
    }
    isBusy = true;
    CompletionStage<T> started = BlockingPool.submit(blocking, cell.plugin().classLoader(), work);
    job = started;
    cell.adopt(started)
        .whenComplete(
            (result, failure) -> {
              isBusy = false;
              if (failure == null) {
                then.accept(result);
                run();
              } else {
                screen.onFailure(failure);
              }
            });
  }

  /** Completes once the job in hand is over and the record is closed. */
  CompletionStage<?> close() {
    return job.handle(
        (result, failure) -> {
          try {
            cursor.close();
          } catch (IOException ignored) {
            // It was only read.
          }
          return null;
        });
  }
}
