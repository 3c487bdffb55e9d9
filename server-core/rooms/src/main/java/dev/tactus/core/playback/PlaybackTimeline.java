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

/** Delivers a record's steps on time. The cursor runs on the blocking pool, one job at a time. */
final class PlaybackTimeline {
  /** However fast the playback, viewers get at most one state in this time. */
  private static final long SHORTEST_WAIT = Duration.ofMillis(10).toNanos();

  private static final long NONE = -1;

  interface Listener {
    /** The steps that are now due, in order. */
    void show(List<VisibleStep> steps);

    /** A seek has reached its target. */
    void onSeekDone(VisibleStep reached);

    void onEnd(PlaybackCursor.Ending ending);

    void onFailure(Throwable failure);
  }

  private final PlaybackSource source;
  private final PlaybackCursor cursor;
  private final Executor blocking;
  private final Scheduler clock;
  private final ServiceCell cell;
  private final Listener listener;
  private final Queue<VisibleStep> ahead = new ArrayDeque<>();
  private CompletionStage<?> job = completedFuture(null);
  private boolean isBusy;
  private int refillAt;
  private PlaybackCursor.@Nullable Ending ending;

  /** The match time that was showing at the node's time {@link #since}. */
  private long shown;

  private long since;

  /** The match time up to which the cursor has read. Playback waits here if it gets ahead. */
  private long readUpTo;

  private long seekTarget;
  private double speed;
  private boolean paused;
  private long timer;

  PlaybackTimeline(
      PlaybackSource source, double speed, Executor blocking, ServiceCell cell, Listener listener) {
    this.source = source;
    this.cursor = new PlaybackCursor(source);
    this.speed = speed;
    this.blocking = blocking;
    this.clock = cell.services().clock();
    this.cell = cell;
    this.listener = listener;
    this.seekTarget = source.start();
  }

  private long now() {
    if (seekTarget != NONE) {
      return seekTarget;
    }
    long run = paused ? 0 : (long) ((clock.nanos() - since) * speed);
    return Math.min(shown + run, readUpTo);
  }

  private void markTime() {
    shown = now();
    since = clock.nanos();
  }

  long positionMillis() {
    return TimeUnit.NANOSECONDS.toMillis(now() - source.start());
  }

  long lengthMillis() {
    return TimeUnit.NANOSECONDS.toMillis(source.end() - source.start());
  }

  double speed() {
    return speed;
  }

  boolean isPaused() {
    return paused;
  }

  boolean isAtEnd() {
    return seekTarget == NONE && ending != null && ahead.isEmpty() && shown >= readUpTo;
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
    seekTarget =
        millis >= lengthMillis() && millis > 0
            ? source.end()
            : source.start() + TimeUnit.MILLISECONDS.toNanos(millis);
    ahead.clear();
    ending = null;
  }

  /** Shows the steps that are due, and schedules the next read and the next run. */
  void run() {
    cell.timers().cancel(timer);
    if (seekTarget != NONE) {
      long target = seekTarget;
      start(
          () -> cursor.seekTo(target),
          reached -> reached.ifPresent(found -> arrive(target, found)));
      return;
    }
    markTime();
    List<VisibleStep> due = new ArrayList<>();
    while (!ahead.isEmpty() && ahead.element().nanos() <= shown) {
      due.add(ahead.remove());
    }
    listener.show(due);
    if (ending == null && ahead.size() <= refillAt) {
      start(cursor::next, this::take);
    }
    if (paused) {
      return;
    }
    if (isAtEnd()) {
      listener.onEnd(requireNonNull(ending));
    } else if (shown < readUpTo) {
      long next = ahead.isEmpty() ? readUpTo : ahead.element().nanos();
      long wait = Math.max(SHORTEST_WAIT, (long) Math.ceil((next - shown) / speed));
      timer = cell.timers().at(since + wait, this::run);
    }
  }

  private void arrive(long target, VisibleStep reached) {
    if (seekTarget == target) {
      markTime();
      readUpTo = target;
      seekTarget = NONE;
      listener.onSeekDone(reached);
    }
  }

  private void take(PlaybackCursor.Batch batch) {
    if (seekTarget == NONE) {
      markTime();
      ahead.addAll(batch.steps());
      refillAt = batch.steps().size() / 2;
      ending = batch.ending();
      batch.steps().forEach(visible -> readUpTo = Math.max(readUpTo, visible.nanos()));
      readUpTo = ending == null ? readUpTo : Math.max(readUpTo, source.end());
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
                listener.onFailure(failure);
              }
            });
  }

  /** Completes once the current job has ended and the record is closed. */
  CompletionStage<?> close() {
    return job.handle(
        (result, failure) -> {
          try {
            cursor.close();
          } catch (IOException ignored) {
            // Nothing is lost, since the record was only read.
          }
          return null;
        });
  }
}
