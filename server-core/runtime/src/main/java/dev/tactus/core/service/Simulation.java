package dev.tactus.core.service;

import dev.tactus.core.timer.Durations;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.core.timer.TimerQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Workers, a clock and an executor that all run on the caller's thread, and only when stepped. The
 * same steps always give the same order of events.
 */
public final class Simulation extends SteppedWorkers implements Scheduler {

  private static final int MAX_TASKS_AT_ONE_INSTANT = 20_000_000;

  private final BlockingQueue<Runnable> ready = new LinkedBlockingQueue<>();
  private final TimerQueue alarms = new TimerQueue();
  private volatile long nanos;
  private volatile Instant origin = Instant.parse("2030-01-01T00:00:00Z");

  @Override
  public long nanos() {
    return nanos;
  }

  @Override
  public Instant now() {
    return origin.plusNanos(nanos);
  }

  /** Sets the wall clock forwards or back, while no time passes. */
  public synchronized void shiftWallClock(Duration shift) {
    origin = origin.plus(shift);
  }

  @Override
  public synchronized Alarm at(long deadline, Runnable task) {
    long timer = alarms.once(deadline, task);
    return () -> cancel(timer);
  }

  private synchronized void cancel(long timer) {
    alarms.cancel(timer);
  }

  @Override
  public void execute(Runnable task) {
    ready.add(task);
  }

  @Override
  public boolean await(Future<?> outcome, Duration limit) {
    advanceUntil(outcome::isDone, limit);
    return outcome.isDone();
  }

  /** Runs all that is ready, and all that this causes, without moving the clock. */
  public void settle() {
    ClassLoader callers = Thread.currentThread().getContextClassLoader();
    int tasks = 0;
    for (Runnable task = nextTask(); task != null; task = nextTask()) {
      if (++tasks > MAX_TASKS_AT_ONE_INSTANT) {
        throw new IllegalStateException("services keep messaging each other and never settle");
      }
      task.run();
    }
    Thread.currentThread().setContextClassLoader(callers);
  }

  /** Runs one task; or if none is ready, moves the clock to the next alarm. */
  public void step() {
    Runnable task = nextTask();
    if (task == null) {
      jumpTowards(nanos + Durations.nanos(Duration.ofDays(1)));
      return;
    }
    ClassLoader callers = Thread.currentThread().getContextClassLoader();
    task.run();
    Thread.currentThread().setContextClassLoader(callers);
  }

  /** Forgets every task and alarm, as the death of a process does. */
  public synchronized void clear() {
    ready.clear();
    while (alarms.nextDeadline() != TimerQueue.NEVER) {
      alarms.pollDue(alarms.nextDeadline());
    }
  }

  /** Moves the clock, stopping at each alarm on the way. */
  public void advance(Duration time) {
    advanceUntil(() -> false, time);
  }

  /** Moves the clock from alarm to alarm until {@code done} holds, by at most {@code limit}. */
  public void advanceUntil(BooleanSupplier done, Duration limit) {
    long end = nanos + Durations.nanos(limit);
    for (settle(); !done.getAsBoolean() && nanos < end; settle()) {
      jumpTowards(end);
    }
  }

  /** Moves the clock with nothing running, as a long callback or a paused process does. */
  public synchronized void stall(Duration time) {
    nanos = nanos + Durations.nanos(time);
  }

  private synchronized void jumpTowards(long end) {
    nanos = Math.max(nanos, Math.min(end, alarms.nextDeadline()));
  }

  private synchronized @Nullable Runnable nextTask() {
    Runnable task = ready.poll();
    return task != null ? task : alarms.pollDue(nanos);
  }
}
