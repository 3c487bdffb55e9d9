package dev.tactus.core.net;

import dev.tactus.core.config.Limits;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.core.timer.Throttle;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import java.time.Duration;
import java.util.function.Function;

/** What a node's connections draw on together. Safe on any thread. */
final class SharedLimits {
  static final int REFUSALS_PER_SECOND = 2000;
  static final int STRANGERS_BYTES_PER_SECOND = 128 << 20;

  final Pacer refusals = new Pacer(REFUSALS_PER_SECOND);
  final Pacer strangersBytes = new Pacer(STRANGERS_BYTES_PER_SECOND);
  final Pacer downloads;
  final ConnectionMemory memory;
  final Limits limits;
  final Scheduler clock;
  final Throttle budgetLog;
  final Throttle memoryLog;
  final Function<Channel, ChannelFuture> moveToBackground;

  SharedLimits(Limits limits, Scheduler clock, Function<Channel, ChannelFuture> moveToBackground) {
    this.downloads = new Pacer(limits.downloadBytesPerSecond());
    this.memory = new ConnectionMemory(limits);
    this.limits = limits;
    this.clock = clock;
    this.budgetLog = new Throttle(clock, Duration.ofSeconds(5));
    this.memoryLog = new Throttle(clock, Duration.ofSeconds(5));
    this.moveToBackground = moveToBackground;
  }
}
