package dev.tactus.simulation.world;

import dev.tactus.core.service.SteppedWorkers;
import dev.tactus.core.timer.Durations;
import dev.tactus.core.timer.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** One process's threads and clock, which can be frozen or killed between any two tasks. */
public final class NodeProcess extends SteppedWorkers implements Scheduler {
  /** Unwinds the main thread of a process that has been killed. */
  public static final class Killed extends Error {
    private static final long serialVersionUID = 1;

    Killed() {
      super(null, null, false, false);
    }
  }

  private static final ThreadLocal<@Nullable NodeProcess> CURRENT = new ThreadLocal<>();

  public final int id;
  public final EventQueue events;
  public final Condition frozen;

  /** A plugin has taken every thread of the pool for blocking work. */
  public final Condition poolFull;

  /** Each replay takes up to two seconds. */
  public final Condition slowReplays;

  /** A replay that begins never ends. */
  public final Condition stuckReplays;

  /** Each blocking call to the journal fails, as the reading of a later format does. */
  public final Condition unreadableJournal;

  private final long started;
  private final List<Runnable> onExit = new ArrayList<>();
  private final Pipe timerThread;
  private boolean isAlive = true;

  public NodeProcess(int id, EventQueue events) {
    this.id = id;
    this.events = events;
    this.frozen = new Condition(events);
    this.poolFull = new Condition(events);
    this.slowReplays = new Condition(events);
    this.stuckReplays = new Condition(events);
    this.unreadableJournal = new Condition(events);
    this.started = events.nanos();
    this.timerThread = new Pipe(events, this, () -> false);
  }

  /** The process whose code this thread is running, if any. */
  public static @Nullable NodeProcess current() {
    return CURRENT.get();
  }

  public boolean isAlive() {
    return isAlive;
  }

  public void exit() {
    isAlive = false;
    onExit.forEach(Runnable::run);
    onExit.clear();
    events.retryStalled();
  }

  /** For what the operating system does when the process ends. */
  public void onExit(Runnable cleanUp) {
    onExit.add(cleanUp);
  }

  /** Runs a task of this process now. */
  public void enter(Runnable task) {
    NodeProcess outer = CURRENT.get();
    CURRENT.set(this);
    try {
      task.run();
    } finally {
      CURRENT.set(outer);
    }
  }

  /** Each task waits a little, so that a seed also chooses the order of the threads. */
  @Override
  public void execute(Runnable task) {
    executeAfter(
        events.random.nextLong(events.oneIn(50) ? 2 * EventQueue.MILLIS : 40 * EventQueue.MICROS),
        task);
  }

  private void executeAfter(long delay, Runnable task) {
    events.at(
        events.nanos() + delay,
        () -> {
          if (isAlive && frozen.holds()) {
            events.stall(() -> execute(task));
          } else if (isAlive) {
            enter(task);
          }
        });
  }

  public void executeBlocking(Runnable task) {
    if (poolFull.holds()) {
      events.stall(() -> executeBlocking(task));
    } else {
      execute(task);
    }
  }

  public void executeReplay(Runnable task) {
    if (stuckReplays.holds()) {
      return;
    }
    executeAfter(
        events.random.nextLong((slowReplays.holds() ? 2000 : 5) * EventQueue.MILLIS), task);
  }

  /** The rest of the cluster runs inside this call. */
  @Override
  public boolean await(Future<?> outcome, Duration limit) {
    CURRENT.remove();
    try {
      events.runUntil(() -> !isAlive || outcome.isDone(), limit);
      events.runUntil(() -> !isAlive || !frozen.holds(), Durations.FOREVER);
    } finally {
      CURRENT.set(this);
    }
    if (!isAlive) {
      throw new Killed();
    }
    return outcome.isDone();
  }

  @Override
  public long nanos() {
    return events.nanos() - started;
  }

  @Override
  public Instant now() {
    return events.instant();
  }

  @Override
  public Alarm at(long deadline, Runnable task) {
    return deadline > Long.MAX_VALUE - started
        ? Alarm.NONE
        : events.at(started + deadline, () -> timerThread.pass(task));
  }
}
