package dev.tactus.simulation.world;

import dev.tactus.core.timer.Durations;
import dev.tactus.core.timer.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run's clock, its source of chance, and all that is yet to happen in it. */
public final class EventQueue {
  public static final long MICROS = 1_000;
  public static final long MILLIS = 1_000_000;

  private static final Instant ORIGIN = Instant.parse("2030-01-01T00:00:00Z");

  /** The busiest second of a run of 200 nodes has a fifth of this. */
  private static final int MOST_EVENTS_A_SECOND = 3_000_000;

  private static final class Event implements Comparable<Event>, Scheduler.Alarm {
    final long time;
    final long number;
    @Nullable Runnable task;

    Event(long time, long number, Runnable task) {
      this.time = time;
      this.number = number;
      this.task = task;
    }

    @Override
    public int compareTo(Event other) {
      return time != other.time
          ? Long.compare(time, other.time)
          : Long.compare(number, other.number);
    }

    @Override
    public void cancel() {
      task = null;
    }
  }

  public final SplittableRandom random;

  private final PriorityQueue<Event> events = new PriorityQueue<>();
  private final @Nullable Consumer<String> log;
  private List<Runnable> stalled = new ArrayList<>();
  private @Nullable Violation violation;
  private long now;
  private long lastNumber;
  private long digest;
  private long secondEnds;
  private int eventsThisSecond;

  /** {@code log} gets each line of the run's log, or is null if none is wanted. */
  public EventQueue(long seed, @Nullable Consumer<String> log) {
    this.random = new SplittableRandom(seed);
    this.log = log;
  }

  public long nanos() {
    return now;
  }

  public Instant instant() {
    return ORIGIN.plusNanos(now);
  }

  /** Events of the same time run in the order in which they were set. */
  public Scheduler.Alarm at(long time, Runnable task) {
    Event event = new Event(Math.max(time, now), ++lastNumber, task);
    events.add(event);
    return event;
  }

  public Scheduler.Alarm after(Duration delay, Runnable task) {
    return at(now + delay.toNanos(), task);
  }

  /** Keeps a task that a fault stands in the way of, until some fault ends. */
  void stall(Runnable task) {
    stalled.add(task);
  }

  /** Call when a fault has ended. */
  void retryStalled() {
    List<Runnable> tasks = stalled;
    stalled = new ArrayList<>();
    tasks.forEach(task -> at(now, task));
  }

  public void run(Duration time) {
    runUntil(() -> false, time);
  }

  /**
   * Runs events until {@code done} holds, and returns whether that was in time. An event may call
   * this too, as a node's boot does. The outer call then goes on only after the inner has returned.
   */
  public boolean runUntil(BooleanSupplier done, Duration limit) {
    long end = now + Durations.nanos(limit);
    Scheduler.Alarm wake = at(end, () -> {});
    for (throwIfViolated(); now < end && !done.getAsBoolean(); throwIfViolated()) {
      step();
    }
    wake.cancel();
    return done.getAsBoolean();
  }

  /** Runs events until {@code condition} holds, and fails the run if it doesn't in time. */
  public void require(BooleanSupplier condition, Duration limit, Supplier<String> otherwise) {
    if (!runUntil(condition, limit)) {
      fail(otherwise.get());
      throwIfViolated();
    }
  }

  private void step() {
    Event event = events.remove();
    Runnable task = event.task;
    if (task == null) {
      return;
    }
    now = event.time;
    trace(now);
    if (now >= secondEnds) {
      secondEnds = now + 1000 * MILLIS;
      eventsThisSecond = 0;
    } else if (++eventsThisSecond > MOST_EVENTS_A_SECOND) {
      fail("the cluster is in a busy loop");
    }
    try {
      task.run();
    } catch (RuntimeException failure) {
      fail("a task threw " + failure, failure);
    }
  }

  /** Notes a violation. It is thrown after the current event, where no node can catch it. */
  public void fail(String what) {
    fail(what, null);
  }

  public void fail(String what, @Nullable Throwable cause) {
    if (violation == null) {
      log(() -> "VIOLATION: " + what);
      violation =
          new Violation(String.format(Locale.ROOT, "at %.3f s, %s", now / 1e9, what), cause);
    }
  }

  public void throwIfViolated() {
    if (violation != null) {
      throw violation;
    }
  }

  /** Adds to the digest. */
  public void trace(long value) {
    digest = Long.rotateLeft((digest ^ value) * 0x9e3779b97f4a7c15L, 29);
  }

  /** Sums up the time of each event and the bytes of each message so far. */
  public long digest() {
    return digest;
  }

  public boolean isLogging() {
    return log != null;
  }

  public void log(Supplier<String> line) {
    if (log != null) {
      log.accept(String.format(Locale.ROOT, "%10.6f %s", now / 1e9, line.get()));
    }
  }

  public <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  public boolean oneIn(int times) {
    return random.nextInt(times) == 0;
  }

  /** A time between the two. Each order of magnitude is as likely as any other. */
  public Duration between(Duration least, Duration most) {
    double ratio = (double) most.toNanos() / least.toNanos();
    return Duration.ofNanos((long) (least.toNanos() * StrictMath.pow(ratio, random.nextDouble())));
  }
}
