package dev.tactus.core.datagram;

import dev.tactus.api.Connection;
import java.util.List;

/** The datagram listeners of a gate. Safe on any thread. */
public interface DatagramOffers {
  /** The transports that this client can ask for. */
  List<String> transportsFor(Connection client);

  /** Makes a ticket, and the channel that it opens. The transport must be one that is offered. */
  DatagramChannel open(String transport, Connection client, DatagramChannel.Handler handler);
}
