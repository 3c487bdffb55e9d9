package dev.tactus.core.service;

import dev.tactus.api.TactusException;
import dev.tactus.core.timer.TimerQueue;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Deferred requests that must be failed if they time out or their handler ends. Any thread may
 * answer one, so answered requests are only removed as new ones arrive. Not thread-safe.
 */
public final class PendingRequests {
  private static final int MIN_SWEEP_SIZE = 32;

  private final Deque<RequestMessage> requests = new ArrayDeque<>(2);
  private int sweepAt = MIN_SWEEP_SIZE;

  public void add(RequestMessage request, long now) {
    while (!requests.isEmpty() && requests.getFirst().isSettled()) {
      requests.removeFirst();
    }
    if (requests.size() >= sweepAt) {
      requests.removeIf(old -> expire(old, now));
      sweepAt = Math.max(MIN_SWEEP_SIZE, 2 * requests.size());
    }
    requests.addLast(request);
  }

  /** Fails the overdue requests, oldest first, and returns the next deadline. */
  public long expire(long now) {
    while (!requests.isEmpty() && expire(requests.getFirst(), now)) {
      requests.removeFirst();
    }
    return requests.isEmpty() ? TimerQueue.NEVER : requests.getFirst().deadline;
  }

  private static boolean expire(RequestMessage request, long now) {
    if (!request.isSettled() && request.deadline <= now) {
      request.reject(Failures.timeout());
    }
    return request.isSettled();
  }

  boolean isSettled(long now) {
    expire(now);
    return requests.isEmpty();
  }

  public void rejectAll(TactusException why) {
    requests.forEach(request -> request.reject(why));
    requests.clear();
  }
}
