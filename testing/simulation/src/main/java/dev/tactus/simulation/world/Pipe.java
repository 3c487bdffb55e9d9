package dev.tactus.simulation.world;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks in order, each after a delay. They wait while the way is cut or the receiver frozen.
 */
public final class Pipe {
  private record Item(long due, Runnable task) {}

  private final EventQueue events;
  private final @Nullable NodeProcess receiver;
  private final BooleanSupplier isCut;
  private final Deque<Item> items = new ArrayDeque<>(2);
  private boolean isScheduled;

  /** {@code receiver} is null if the tasks run outside any node. */
  public Pipe(EventQueue events, @Nullable NodeProcess receiver, BooleanSupplier isCut) {
    this.events = events;
    this.receiver = receiver;
    this.isCut = isCut;
  }

  public void add(long delayNanos, Runnable task) {
    items.add(new Item(events.nanos() + delayNanos, task));
    schedule();
  }

  /** As {@link #add} with no delay, but it runs the task at once if nothing is in the way. */
  void pass(Runnable task) {
    if (items.isEmpty() && !isStalled()) {
      run(task);
    } else {
      add(0, task);
    }
  }

  /** Loses some of the last tasks, as a connection does that breaks. */
  public void loseTail() {
    for (int lost = events.random.nextInt(items.size() + 1); lost > 0; lost--) {
      items.removeLast();
    }
  }

  private void schedule() {
    if (!isScheduled && !items.isEmpty()) {
      isScheduled = true;
      events.at(items.getFirst().due(), this::runFirst);
    }
  }

  private boolean isStalled() {
    return isCut.getAsBoolean()
        || (receiver != null && receiver.isAlive() && receiver.frozen.holds());
  }

  private void runFirst() {
    if (isStalled()) {
      // Pipes that have waited for the same fault go on in any order.
      events.stall(
          () ->
              events.at(
                  events.nanos() + events.random.nextLong(EventQueue.MILLIS), this::runFirst));
      return;
    }
    Item first = items.poll();
    isScheduled = false;
    schedule();
    if (first != null) {
      run(first.task());
    }
  }

  private void run(Runnable task) {
    if (receiver == null) {
      task.run();
    } else if (receiver.isAlive()) {
      receiver.enter(task);
    }
  }
}
