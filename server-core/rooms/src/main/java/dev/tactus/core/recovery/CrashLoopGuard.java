package dev.tactus.core.recovery;

import dev.tactus.core.room.StepWatcher;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.KeyedQueue;
import dev.tactus.core.service.Message;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.service.Stages;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.core.timer.TimerQueue;
import dev.tactus.spi.cluster.ClusterDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds a restored match that ends its process, fills the heap or gets stuck, so that it can't do
 * so for ever. A match is marked while its code runs, and a mark that a death leaves counts against
 * it. Matches under suspicion run one at a time, so that another death blames only one. Safe on any
 * thread.
 */
public final class CrashLoopGuard {
  /** The wait of a match that has just been found guilty. Each further point doubles it. */
  private static final Duration FIRST_WAIT = Duration.ofMinutes(15);

  /** How long a suspect runs alone after one death, and after more. */
  private static final Duration BRIEF_ISOLATION = Duration.ofSeconds(3);

  private static final Duration LONG_ISOLATION = Duration.ofMinutes(1);

  /** A leak may take long to kill, but only local marks can show who was running then. */
  private static final Duration LOCAL_WATCH = Duration.ofHours(1);

  /** A long replay or a stuck step holds up the other suspects for no more than this. */
  private static final Duration LONGEST_TURN = Duration.ofSeconds(10);

  private final CrashMarks marks;
  private final Executor writer;
  private final Scheduler clock;
  private final KeyedQueue<Boolean> turns = new KeyedQueue<>();
  private final Set<Watch> watches = Collections.synchronizedSet(new LinkedHashSet<>());
  private volatile boolean isClosed;

  /** In a cluster a match goes from node to node, so its marks are kept in {@code shared}. */
  public CrashLoopGuard(
      Path dataDir, @Nullable ClusterDirectory shared, Executor blocking, Scheduler clock) {
    this.marks =
        shared == null
            ? new MappedCrashMarks(dataDir.resolve("crash-marks"))
            : new SharedCrashMarks(shared);
    this.writer = marks.isLocal() ? Runnable::run : blocking;
    this.clock = clock;
  }

  /** It blocks. */
  Watch watch(long gameId) throws IOException {
    Watch watch = new Watch(gameId, marks.read(gameId).forHeap(Runtime.getRuntime().maxMemory()));
    watches.add(watch);
    if (isClosed) {
      throw Failures.stopping();
    }
    watch.rest();
    return watch;
  }

  /** The node is stopping, so the end of its process is no match's doing. */
  public CompletableFuture<Void> close() {
    isClosed = true;
    return Stages.all(
        List.copyOf(watches).stream()
            .map(watch -> watch.close(StepWatcher.Outcome.STOPPED))
            .toList());
  }

  /** One attempt to run one match. */
  final class Watch implements StepWatcher {
    private final long gameId;
    private volatile CrashMark mark;
    private volatile boolean isIsolated;
    private volatile @Nullable CompletionStage<?> closed;

    /** Never, until its replay and the wait for its players are over. */
    private volatile long startedAt = TimerQueue.NEVER;

    private boolean hasLastMark;

    private Watch(long gameId, CrashMark mark) {
      this.gameId = gameId;
      this.mark = mark;
      this.isIsolated = mark.blame() > 0;
    }

    boolean isSuspect() {
      return isIsolated;
    }

    boolean isGuilty() {
      return mark.blame() >= CrashMark.GUILTY;
    }

    /** How long to leave the match alone. */
    Duration penalty() {
      int excess = Math.min(mark.blame() - CrashMark.GUILTY, 20);
      return mark.blame() <= 1
          ? Duration.ofSeconds(1)
          : Duration.ofMillis((long) Math.scalb((double) FIRST_WAIT.toMillis(), excess));
    }

    /**
     * Gives the penalty. The first time may be another match's fault, so a replay alone follows
     * soon.
     */
    Duration onHeapFull() {
      mark = mark.withBlame(mark.blame() + 1);
      return penalty();
    }

    /** Runs the work once no other suspect is running. */
    <T> CompletionStage<T> inTurn(Supplier<CompletionStage<T>> work) {
      CompletableFuture<T> outcome = new CompletableFuture<>();
      turns.add(
          true,
          () -> {
            Stages.forward(Stages.attempt(work), outcome);
            return Stages.doneOrAfter(outcome, clock, LONGEST_TURN);
          });
      return outcome;
    }

    /** It may block, as may {@link #afterReplay}. */
    void beforeReplay() {
      if (marksEachRun()) {
        write(CrashMark.State.REPLAYING, 0);
      }
    }

    /** Throws if the node is stopping, which a long replay would hold up. */
    void beforeReplayOf(long tick) {
      if (isClosed) {
        throw Failures.stopping();
      }
      if (marks.isLocal()) {
        write(CrashMark.State.REPLAYING, tick);
      }
    }

    void afterReplay() {
      if (marksEachRun()) {
        rest();
      }
    }

    private boolean marksEachRun() {
      return marks.isLocal() || isIsolated;
    }

    /** Unless each step is marked, the match may be running at any moment. */
    private void rest() {
      write(marksEachRun() ? CrashMark.State.IDLE : CrashMark.State.UNKNOWN, 0);
    }

    private synchronized void write(CrashMark.State state, long tick) {
      if (!hasLastMark) {
        marks.write(gameId, mark.in(state, tick));
      }
    }

    @Override
    public void start(ServiceCell cell, Duration lostTime) {
      startedAt = clock.nanos();
      if (isIsolated) {
        isolateFor(mark.deaths() > 1 ? LONG_ISOLATION.plus(lostTime) : BRIEF_ISOLATION, cell);
      }
      cell.timers()
          .after(
              (marks.isLocal() ? LOCAL_WATCH : LONG_ISOLATION).plus(lostTime),
              () -> close(Outcome.SURVIVED));
    }

    /** It stays isolated until each other suspect has had its own chance to end the process. */
    private void isolateFor(Duration time, ServiceCell cell) {
      cell.timers()
          .after(
              time,
              () -> {
                long lately = clock.nanos() - BRIEF_ISOLATION.toNanos();
                if (List.copyOf(watches).stream()
                    .anyMatch(other -> other.isIsolated && other.startedAt > lately)) {
                  isolateFor(BRIEF_ISOLATION, cell);
                } else {
                  isIsolated = false;
                  writer.execute(this::rest);
                }
              });
    }

    @Override
    public void run(ServiceCell cell, Runnable step) {
      if (closed != null || !marksEachRun()) {
        step.run();
      } else if (isIsolated) {
        inTurn(() -> runAlone(cell, step));
      } else {
        write(CrashMark.State.STEPPING, 0);
        try {
          step.run();
        } finally {
          rest();
        }
      }
    }

    private CompletionStage<Void> runAlone(ServiceCell cell, Runnable step) {
      CompletableFuture<Void> stepped = new CompletableFuture<>();
      Runnable done = () -> stepped.complete(null);
      Message message =
          Message.of(
              () -> {
                try {
                  step.run();
                } finally {
                  done.run();
                }
              },
              gone -> done.run());
      writer.execute(
          () -> {
            write(CrashMark.State.STEPPING, 0);
            cell.post(message);
          });
      return stepped.thenRunAsync(this::rest, writer);
    }

    @Override
    public CompletionStage<?> close(Outcome outcome) {
      CompletionStage<?> closing = closed;
      if (closing == null) {
        CrashMark last =
            switch (outcome) {
              case SURVIVED -> CrashMark.NONE;
              case STOPPED -> mark.blame() == 0 ? CrashMark.NONE : mark;
              case STUCK -> mark.withBlame(Math.max(CrashMark.GUILTY, mark.blame() + 2));
            };
        closing =
            Stages.attempt(() -> CompletableFuture.runAsync(() -> writeLast(last), writer))
                .exceptionally(refused -> null);
        closed = closing;
        watches.remove(this);
      }
      return closing;
    }

    private synchronized void writeLast(CrashMark last) {
      if (!hasLastMark) {
        hasLastMark = true;
        marks.write(gameId, last);
      }
    }
  }
}
