package dev.tactus.core.net;

import io.netty.channel.Channel;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Spreads one kind of work evenly over time, for all connections together, so that it never comes
 * in a burst that players must wait behind. Connections take turns. Safe on any thread.
 */
final class Pacer {
  /** Timers are late by about this much, which would otherwise lower the rate. */
  private static final long SLACK_NANOS = 100_000;

  private final long perSecond;
  private final AtomicLong freeAt = new AtomicLong();

  /** A rate of 0 is no limit. */
  Pacer(long perSecond) {
    this.perSecond = perSecond;
  }

  /**
   * Books this much work. Returns false if the channel may go on at once. Otherwise {@code resume}
   * runs on its thread when its turn has come.
   */
  boolean defer(Channel channel, long amount, Runnable resume) {
    if (perSecond == 0) {
      return false;
    }
    long now = channel.eventLoop().ticker().nanoTime();
    long cost = TimeUnit.SECONDS.toNanos(amount) / perSecond;
    long turn = freeAt.getAndUpdate(free -> Math.max(free, now - SLACK_NANOS) + cost);
    if (turn > now) {
      channel.eventLoop().schedule(resume, turn - now, TimeUnit.NANOSECONDS);
    }
    return turn > now;
  }
}
