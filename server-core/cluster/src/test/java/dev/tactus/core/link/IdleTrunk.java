package dev.tactus.core.link;

import io.netty.channel.embedded.EmbeddedChannel;

/** For tests of what stands on a trunk. */
public final class IdleTrunk {
  private IdleTrunk() {}

  /** A trunk whose messages go nowhere. */
  public static TcpChannel create() {
    return new TcpChannel(new EmbeddedChannel());
  }
}
