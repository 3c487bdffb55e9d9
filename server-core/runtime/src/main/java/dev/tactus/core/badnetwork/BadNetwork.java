package dev.tactus.core.badnetwork;

import dev.tactus.core.net.Link;
import dev.tactus.core.timer.Scheduler;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** Delays connections, and delays and loses packets, for some clients. Safe on any thread. */
public final class BadNetwork {
  /** More packets than this on their way are lost, as in a router's full queue. */
  static final int MAX_PACKETS = 65_536;

  /** How long TCP takes, beyond a round trip, to see that a segment is lost. */
  private static final Duration LOSS_DETECTION = Duration.ofMillis(50);

  final Scheduler clock;
  private final Random random;
  private final AtomicInteger packets = new AtomicInteger();
  private volatile NetworkConditions conditions;

  public BadNetwork(NetworkConditions conditions, Scheduler clock, Random random) {
    this.conditions = conditions;
    this.clock = clock;
    this.random = random;
  }

  public NetworkConditions conditions() {
    return conditions;
  }

  /** What is on its way arrives when it would have. */
  public void change(NetworkConditions next) {
    conditions = next;
  }

  /** Puts this network between a client's link and the server, and returns the link's handler. */
  public Link.Handler connect(Link link, Function<Link, Link.Handler> server) {
    return new DelayedLink(link, this).open(server);
  }

  /** Runs the brief task of a packet's arrival after its delay, on the clock's thread, or never. */
  public void carryPacket(Runnable arrival) {
    if (isLost()) {
      return;
    }
    if (packets.incrementAndGet() > MAX_PACKETS) {
      packets.decrementAndGet();
      return;
    }
    clock.at(
        clock.nanos() + oneWayNanos(),
        () -> {
          packets.decrementAndGet();
          arrival.run();
        });
  }

  /** How long a message on a connection takes, if it is sent again each time that it is lost. */
  long reliableNanos() {
    long delay = oneWayNanos();
    while (isLost()) {
      delay += conditions.latency().plus(LOSS_DETECTION).toNanos();
    }
    return delay;
  }

  private long oneWayNanos() {
    NetworkConditions now = conditions;
    long jitter = now.jitter().toNanos();
    return Math.max(0, now.latency().toNanos() + random.nextLong(-jitter, jitter + 1)) / 2;
  }

  private boolean isLost() {
    return random.nextDouble() < conditions.loss();
  }
}
