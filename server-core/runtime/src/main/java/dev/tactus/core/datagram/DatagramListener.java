package dev.tactus.core.datagram;

import dev.tactus.api.Connection;
import java.util.Map;

/** Where the clients of one transport present their tickets. Safe on any thread. */
public interface DatagramListener {
  default boolean isReachableBy(Connection client) {
    return true;
  }

  /**
   * Makes the fields of a ticket. The listener calls {@link PacketChannel#open} when a client
   * presents them, and forgets them {@link PacketChannel#whenClosed}.
   */
  Map<String, Object> issueTicket(PacketChannel channel);
}
