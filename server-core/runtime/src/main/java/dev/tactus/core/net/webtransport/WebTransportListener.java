package dev.tactus.core.net.webtransport;

import dev.tactus.api.Connection;
import dev.tactus.core.datagram.DatagramListener;
import dev.tactus.core.datagram.Drops;
import dev.tactus.core.datagram.PacketChannel;
import dev.tactus.core.net.DatagramEndpoint;
import dev.tactus.core.net.Origins;
import dev.tactus.core.net.TlsIdentity;
import dev.tactus.core.timer.Scheduler;
import io.netty.channel.ChannelHandler;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One WebTransport listener. It loads QUIC at its first ticket, so a node that no browser plays on
 * spends neither time nor memory on it. Safe on any thread.
 */
public final class WebTransportListener implements DatagramListener {
  static final Logger LOG = LoggerFactory.getLogger("net");

  private final String name;
  private final Certificates certificates;
  private final Tickets tickets;
  private final Scheduler clock;
  private final Drops drops;
  private final AtomicBoolean isWanted = new AtomicBoolean();
  private volatile @Nullable QuicServer server;
  private volatile boolean isAvailable = true;

  public WebTransportListener(DatagramEndpoint endpoint, Scheduler clock, Drops drops) {
    TlsIdentity given = endpoint.tls();
    this.name = endpoint.name();
    this.certificates =
        given == null
            ? new RotatingCertificates(clock::now)
            : NamedCertificate.of(name, given, endpoint.conf().publicHost());
    this.tickets = new Tickets(new Origins(endpoint.origins()));
    this.clock = clock;
    this.drops = drops;
  }

  /** Makes the handler for one of the listener's sockets. */
  public ChannelHandler newHandler() {
    return new QuicSocket(() -> server, drops);
  }

  @Override
  public boolean isReachableBy(Connection client) {
    return isAvailable;
  }

  @Override
  public Map<String, Object> issueTicket(PacketChannel channel) {
    Map<String, Object> fields = new LinkedHashMap<>(certificates.ticketFields());
    fields.put("ticket", tickets.issue(channel));
    if (!isWanted.getAndSet(true)) {
      // What arrives meanwhile is dropped, and the client's QUIC sends it again.
      Thread loader = new Thread(this::load, "quic-load");
      loader.setDaemon(true);
      loader.start();
    }
    return fields;
  }

  private void load() {
    try {
      server = new QuicServer(certificates, tickets, clock, drops);
    } catch (LinkageError | RuntimeException failure) {
      isAvailable = false;
      LOG.warn(
          "Listener {} is off, and browsers stay on WebSockets, since QUIC can't run on {} {}: {}",
          name,
          System.getProperty("os.name"),
          System.getProperty("os.arch"),
          String.valueOf(failure.getCause() == null ? failure : failure.getCause()));
    }
  }
}
