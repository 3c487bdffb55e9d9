package dev.tactus.client;

import java.time.Duration;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;

/** A loop that a test steps by hand. */
final class VirtualLoop implements Loop {
  private record Due(long at, long order, Runnable task) {}

  private final Queue<Due> tasks =
      new PriorityQueue<>(Comparator.comparingLong(Due::at).thenComparingLong(Due::order));
  private long now;
  private long order;

  @Override
  public void execute(Runnable task) {
    after(Duration.ZERO, task);
  }

  @Override
  public Timer after(Duration delay, Runnable task) {
    Due due = new Due(now + delay.toNanos(), order++, task);
    tasks.add(due);
    return () -> tasks.remove(due);
  }

  @Override
  public long nanos() {
    return now;
  }

  void settle() {
    advance(Duration.ZERO);
  }

  void advance(Duration time) {
    long end = now + time.toNanos();
    while (!tasks.isEmpty() && tasks.peek().at() <= end) {
      Due due = tasks.remove();
      now = due.at();
      due.task().run();
    }
    now = end;
  }

  boolean isIdle() {
    return tasks.isEmpty();
  }
}
