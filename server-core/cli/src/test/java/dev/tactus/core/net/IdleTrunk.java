package dev.tactus.core.net;

import io.netty.channel.embedded.EmbeddedChannel;

/** For tests of what stands on a trunk. */
public final class IdleTrunk {
  private IdleTrunk() {}

  /** A trunk whose messages go nowhere. */
  public static NodeChannel create() {
    return new NodeChannel(new EmbeddedChannel());
  }
}
