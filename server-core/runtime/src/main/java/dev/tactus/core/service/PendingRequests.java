package dev.tactus.core.service;

import dev.tactus.api.TactusException;
import dev.tactus.core.timer.TimerQueue;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Inquiries that may still need a failure. Answering one doesn't come here, as any thread may do
 * it; the answered are swept out as new ones arrive. Not thread-safe.
 */
public final class PendingRequests {
  private static final int SWEEP_FLOOR = 32;

  private final Deque<RequestMessage> requests = new ArrayDeque<>(2);
  private int sweepAt = SWEEP_FLOOR;

  public void add(RequestMessage inquiry, long now) {
    while (!requests.isEmpty() && requests.getFirst().isSettled()) {
      requests.removeFirst();
    }
    if (requests.size() >= sweepAt) {
      requests.removeIf(old -> expire(old, now));
      sweepAt = Math.max(SWEEP_FLOOR, 2 * requests.size());
    }
    requests.addLast(inquiry);
  }

  /** Fails the oldest while they are overdue, and returns the next deadline. */
  public long expire(long now) {
    while (!requests.isEmpty() && expire(requests.getFirst(), now)) {
      requests.removeFirst();
    }
    return requests.isEmpty() ? TimerQueue.NEVER : requests.getFirst().deadline;
  }

  private static boolean expire(RequestMessage inquiry, long now) {
    if (!inquiry.isSettled() && inquiry.deadline <= now) {
      inquiry.reject(Failures.timeout());
    }
    return inquiry.isSettled();
  }

  boolean isSettled(long now) {
    expire(now);
    return requests.isEmpty();
  }

  public void rejectAll(TactusException why) {
    requests.forEach(inquiry -> inquiry.reject(why));
    requests.clear();
  }
}
