package dev.tactus.core.badnetwork;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * One direction of a connection: events arrive late and in order, so a lost one holds up those
 * behind it. Safe on any thread.
 */
final class DelayLine {
  /** About what an event costs beside its message, so that tiny messages are limited too. */
  private static final int EVENT_BYTES = 128;

  private record Event(long due, int bytes, Runnable arrival) {}

  private final BadNetwork network;
  private final Executor thread;
  private final Queue<Event> events = new ArrayDeque<>();
  private long heldBytes;

  DelayLine(BadNetwork network, Executor thread) {
    this.network = network;
    this.thread = thread;
  }

  /** Runs {@code arrival} later on the line's thread; or here and now, if nothing delays it. */
  void add(int bytes, Runnable arrival) {
    if (!tryDelay(bytes, arrival)) {
      arrival.run();
    }
  }

  synchronized long heldBytes() {
    return heldBytes;
  }

  private synchronized boolean tryDelay(int bytes, Runnable arrival) {
    if (events.isEmpty() && network.conditions().isPerfect()) {
      return false;
    }
    long due = network.clock.nanos() + network.reliableNanos();
    if (events.isEmpty()) {
      wakeAt(due);
    }
    events.add(new Event(due, bytes + EVENT_BYTES, arrival));
    heldBytes += bytes + EVENT_BYTES;
    return true;
  }

  private void wakeAt(long due) {
    network.clock.at(due, () -> thread.execute(this::deliver));
  }

  /** An event stays in the queue while it runs, so that no new one overtakes it. */
  private void deliver() {
    for (Event event = first(); event != null; event = nextIfDue()) {
      event.arrival().run();
    }
  }

  private synchronized Event first() {
    return events.element();
  }

  private synchronized @Nullable Event nextIfDue() {
    heldBytes -= events.remove().bytes();
    Event next = events.peek();
    if (next != null && next.due() > network.clock.nanos()) {
      wakeAt(next.due());
      return null;
    }
    return next;
  }
}
