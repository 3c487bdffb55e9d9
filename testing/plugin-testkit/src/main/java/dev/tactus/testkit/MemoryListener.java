package dev.tactus.testkit;

import dev.tactus.core.datagram.DatagramListener;
import dev.tactus.core.datagram.PacketChannel;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** A datagram listener with no socket. A ticket's {@code port} names its channel. */
final class MemoryListener implements DatagramListener {
  static final String TRANSPORT = "memory";

  private final Map<Integer, PacketChannel> channels = new HashMap<>();
  private int lastPort;

  @Override
  public Map<String, Object> issueTicket(PacketChannel channel) {
    int port = ++lastPort;
    channels.put(port, channel);
    channel.whenClosed(() -> channels.remove(port));
    return Map.of("port", port);
  }

  /** Empty if the ticket has expired or has been voided. */
  Optional<PacketChannel> channelAt(int port) {
    return Optional.ofNullable(channels.get(port));
  }
}
