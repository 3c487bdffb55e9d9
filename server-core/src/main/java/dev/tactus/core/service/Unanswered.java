package dev.tactus.core.service;

import dev.tactus.api.TactusException;
import dev.tactus.core.timer.TimerQueue;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Inquiries that may still need a failure. Answering one doesn't come here, as any thread may do
 * it; the answered are swept out as new ones arrive. Not thread-safe.
 */
public final class Unanswered {
  private static final int SWEEP_FLOOR = 32;

  private final Deque<Inquiry> inquiries = new ArrayDeque<>(2);
  private int sweepAt = SWEEP_FLOOR;

  public void add(Inquiry inquiry, long now) {
    while (!inquiries.isEmpty() && inquiries.getFirst().isSettled()) {
      inquiries.removeFirst();
    }
    if (inquiries.size() >= sweepAt) {
      inquiries.removeIf(old -> expire(old, now));
      sweepAt = Math.max(SWEEP_FLOOR, 2 * inquiries.size());
    }
    inquiries.addLast(inquiry);
  }

  /** Fails the oldest while they are overdue, and returns the next deadline. */
  public long expire(long now) {
    while (!inquiries.isEmpty() && expire(inquiries.getFirst(), now)) {
      inquiries.removeFirst();
    }
    return inquiries.isEmpty() ? TimerQueue.NEVER : inquiries.getFirst().deadline;
  }

  private static boolean expire(Inquiry inquiry, long now) {
    if (!inquiry.isSettled() && inquiry.deadline <= now) {
      inquiry.reject(Failures.timeout());
    }
    return inquiry.isSettled();
  }

  boolean isSettled(long now) {
    expire(now);
    return inquiries.isEmpty();
  }

  public void rejectAll(TactusException why) {
    inquiries.forEach(inquiry -> inquiry.reject(why));
    inquiries.clear();
  }
}
