package dev.tactus.core.timer;

import java.time.Duration;
import java.time.Instant;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The clock by which stored data expires. It follows the wall clock, but accepts a jump only after
 * an hour, so a wrong date that is corrected in time deletes nothing. Safe on any thread.
 */
public final class SteadyClock implements Scheduler {
  private static final Logger LOG = LoggerFactory.getLogger("clock");
  private static final Duration JUMP = Duration.ofMinutes(1);
  private static final Duration ACCEPT_JUMP_AFTER = Duration.ofHours(1);
  private static final Duration WATCH_PERIOD = Duration.ofSeconds(10);

  private final Scheduler source;

  // The wall-clock time at which elapsedNanos() was 0. It changes when the wall clock jumps.
  private Instant trustedOrigin;
  private Instant seenOrigin;
  private long jumpedAt;

  private SteadyClock(Scheduler source) {
    this.source = source;
    this.trustedOrigin = source.now().minusNanos(source.elapsedNanos());
    this.seenOrigin = trustedOrigin;
  }

  /** Creates a clock that checks periodically, so it warns of a jump even if nobody reads it. */
  public static SteadyClock watching(Scheduler source) {
    SteadyClock clock = new SteadyClock(source);
    source.repeat(WATCH_PERIOD, clock::now);
    return clock;
  }

  @Override
  public synchronized Instant now() {
    long nanos = source.elapsedNanos();
    Instant origin = source.now().minusNanos(nanos);
    if (areApart(seenOrigin, origin)) {
      jumpedAt = nanos;
      warn(origin);
    }
    seenOrigin = origin;
    if (!areApart(trustedOrigin, origin)) {
      trustedOrigin = origin;
    } else if (nanos - jumpedAt >= ACCEPT_JUMP_AFTER.toNanos()) {
      trustedOrigin = origin;
      LOG.warn("Lifetimes in the store and the retention of records now follow the wall clock");
    }
    return trustedOrigin.plusNanos(nanos);
  }

  private void warn(Instant origin) {
    Duration jump = Duration.between(seenOrigin, origin);
    Duration length = jump.abs().plusMillis(500);
    LOG.warn(
        "The wall clock has jumped {} by {}d {}h {}m {}s{}",
        jump.isNegative() ? "back" : "forwards",
        length.toDays(),
        length.toHoursPart(),
        length.toMinutesPart(),
        length.toSecondsPart(),
        areApart(trustedOrigin, origin)
            ? ". If it is wrong, set it right: in an hour, or at a restart, stored values,"
                + " idempotency keys, bans and records begin to expire by it"
            : ", to where it was before");
  }

  private static boolean areApart(Instant one, Instant other) {
    return Duration.between(one, other).abs().compareTo(JUMP) > 0;
  }

  @Override
  public long nanos() {
    return source.nanos();
  }

  @Override
  public long elapsedNanos() {
    return source.elapsedNanos();
  }

  @Override
  public Alarm at(long deadline, Runnable task) {
    return source.at(deadline, task);
  }
}
