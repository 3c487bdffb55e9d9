package dev.tactus.core.load;

import static java.util.Objects.requireNonNullElse;

import dev.tactus.core.service.Failures;
import dev.tactus.core.service.Stages;
import dev.tactus.core.timer.Durations;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** One run: it connects the bots, keeps their schedule whatever the server does, and reports. */
public final class LoadRun implements AutoCloseable {
  /** The timeout for a connection, a write, and the last replies. */
  static final Duration TIMEOUT = Duration.ofSeconds(10);

  private static final int CONNECTING_AT_ONCE = 64;
  private static final long PROGRESS_NANOS = TimeUnit.SECONDS.toNanos(2);
  private static final long MAX_SLEEP_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  /** The groups start over this long, so that copies of a script don't send together. */
  private static final long SPREAD_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final LoadCounters counters = new LoadCounters(System::nanoTime);
  private final List<Cursor> cursors = new ArrayList<>();
  private final int bots;
  private final double speed;
  private final Target target;

  /** Assigns the bots to the scripts in turn. Each script must have at least one player. */
  public LoadRun(List<Script> scripts, int bots, double speed, Target target) {
    this.bots = bots;
    this.speed = speed;
    this.target = target;
    for (int left = bots; left > 0; ) {
      Script script = scripts.get(cursors.size() % scripts.size());
      BotGroup group =
          script.opening == null
              ? new RawFrameBots(target, counters)
              : new MatchBots(script.opening, Math.min(left, script.parts), target, counters);
      cursors.add(new Cursor(script, group));
      left -= group.size();
    }
  }

  /** Connects every bot, or fails at the first that can't. {@code progress} hears how many have. */
  public void connect(BooleanSupplier isStopped, LongConsumer progress) throws IOException {
    Deque<CompletableFuture<?>> pending = new ArrayDeque<>();
    int connected = 0;
    try {
      for (Cursor cursor : cursors) {
        for (int part = 0; part < cursor.group.size() && !isStopped.getAsBoolean(); part++) {
          pending.add(cursor.group.connect(part));
          if (pending.size() == CONNECTING_AT_ONCE) {
            pending.remove().join();
            progress.accept(++connected);
          }
        }
      }
      for (; !pending.isEmpty(); connected++) {
        pending.remove().join();
      }
    } catch (CompletionException failure) {
      Throwable cause = Failures.unwrap(failure);
      throw new IOException(
          "bot %s of %s can't get in at %s: %s"
              .formatted(
                  connected + 1,
                  bots,
                  target.address().getHost(),
                  requireNonNullElse(cause.getMessage(), "timed out")),
          cause);
    }
  }

  /** Plays for this long, or until it is stopped, and then waits for the last replies. */
  public Report play(Duration duration, BooleanSupplier isStopped, Consumer<Report> progress)
      throws InterruptedException {
    long length = duration.toNanos();
    long spread = Math.min(SPREAD_NANOS, length / 10);
    PriorityQueue<Cursor> schedule = new PriorityQueue<>(Comparator.comparingLong(Cursor::due));
    for (Cursor cursor : cursors) {
      cursor.roundStart = spread * schedule.size() / cursors.size();
      schedule.add(cursor);
    }
    long start = System.nanoTime();
    long now = 0;
    long lag = 0;
    long nextProgress = PROGRESS_NANOS;
    for (; now < length && !isStopped.getAsBoolean(); now = System.nanoTime() - start) {
      long due = schedule.element().due();
      if (now >= nextProgress) {
        nextProgress = now + PROGRESS_NANOS;
        progress.accept(counters.report(bots, Duration.ofNanos(now), Duration.ofNanos(lag)));
      } else if (now < due) {
        LockSupport.parkNanos(Math.min(Math.min(due, length) - now, MAX_SLEEP_NANOS));
      } else {
        lag = Math.max(lag, now - due);
        Cursor cursor = schedule.remove();
        cursor.advance(start + due);
        schedule.add(cursor);
      }
    }
    counters.awaitReplies(TIMEOUT.plusSeconds(1));
    return counters.report(bots, Duration.ofNanos(now), Duration.ofNanos(lag));
  }

  @Override
  public void close() {
    Stages.all(cursors.stream().map(cursor -> cursor.group.disconnect()).toList())
        .orTimeout(TIMEOUT.toSeconds(), TimeUnit.SECONDS)
        .handle((done, failure) -> true)
        .join();
  }

  /** A group's position in its script. Times are measured from the start of the run. */
  private final class Cursor {
    private final Script script;
    private final BotGroup group;
    private long roundStart;
    private int next;

    Cursor(Script script, BotGroup group) {
      this.script = script;
      this.group = group;
    }

    long due() {
      long nanos = next < script.actions.size() ? script.actions.get(next).nanos() : script.nanos;
      return roundStart + (long) Math.min(nanos / speed, (double) Durations.FOREVER.toNanos());
    }

    void advance(long dueAt) {
      if (next == script.actions.size()) {
        roundStart = due();
        next = 0;
        group.rewind();
        return;
      }
      BotAction action = script.actions.get(next++);
      if (action.part() < group.size()) {
        group.perform(action, dueAt);
      }
    }
  }
}
