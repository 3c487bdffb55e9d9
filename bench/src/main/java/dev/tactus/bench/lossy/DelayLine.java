package dev.tactus.bench.lossy;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Holds each packet for a fixed time, and loses each by an independent chance. */
final class DelayLine {
  @SuppressWarnings("ArrayRecordComponent") // These are never compared.
  private record Held(byte[] packet, long dueNanos) {}

  private final Queue<Held> held = new ArrayDeque<>();
  private final SplittableRandom random = new SplittableRandom(1);
  private final long delayNanos;
  private volatile int lossPercent;

  DelayLine(Duration delay) {
    delayNanos = delay.toNanos();
  }

  /** Safe on any thread. */
  void setLoss(int percent) {
    lossPercent = percent;
  }

  void add(byte[] packet, long nanos) {
    if (random.nextInt(100) >= lossPercent) {
      held.add(new Held(packet, nanos + delayNanos));
    }
  }

  /** The oldest packet, if it is due. */
  byte @Nullable [] poll(long nanos) {
    Held first = held.peek();
    return first != null && nanos - first.dueNanos() >= 0 ? held.remove().packet() : null;
  }
}
