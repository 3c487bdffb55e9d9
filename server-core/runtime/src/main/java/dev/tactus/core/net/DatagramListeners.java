package dev.tactus.core.net;

import static java.util.Objects.requireNonNullElse;

import dev.tactus.core.datagram.DatagramListener;
import dev.tactus.core.datagram.Datagrams;
import dev.tactus.core.net.udp.UdpListener;
import dev.tactus.core.net.webtransport.WebTransportListener;
import io.netty.channel.ChannelHandler;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/** Opens the conf's datagram listeners, and offers them to clients. */
final class DatagramListeners {
  private final List<DatagramSockets> ports = new CopyOnWriteArrayList<>();
  private final EventLoops loops;
  private final Datagrams datagrams;

  DatagramListeners(EventLoops loops, Datagrams datagrams) {
    this.loops = loops;
    this.datagrams = datagrams;
  }

  /** Opens a listener and returns its port. The exception's message is for the operator. */
  int listen(DatagramEndpoint endpoint) throws IOException {
    return switch (endpoint.conf().transport()) {
      case UDP -> {
        UdpListener udp = new UdpListener(datagrams.drops());
        yield open(endpoint, udp, true, udp::newHandler);
      }
      case WEBTRANSPORT -> {
        WebTransportListener quic =
            new WebTransportListener(endpoint, datagrams.clock(), datagrams.drops());
        yield open(endpoint, quic, true, quic::newHandler);
      }
      case TCP, WEBSOCKET -> throw new IllegalArgumentException("no datagram listener");
    };
  }

  private int open(
      DatagramEndpoint endpoint,
      DatagramListener listener,
      boolean onEveryThread,
      Supplier<ChannelHandler> handlers)
      throws IOException {
    DatagramSockets sockets = bind(endpoint, onEveryThread, handlers);
    ports.add(sockets);
    InetSocketAddress bound = sockets.address();
    datagrams.offer(
        endpoint.conf().transport().word(),
        new AddressedListener(
            listener,
            bound.getAddress(),
            endpoint.conf().publicHost(),
            requireNonNullElse(endpoint.conf().publicPort(), bound.getPort()),
            endpoint.tls() != null));
    return bound.getPort();
  }

  private DatagramSockets bind(
      DatagramEndpoint endpoint, boolean onEveryThread, Supplier<ChannelHandler> handlers)
      throws IOException {
    InetSocketAddress address = Network.resolve(endpoint.name(), endpoint.bind(), endpoint.port());
    try {
      return new DatagramSockets(loops, address, onEveryThread, handlers);
    } catch (IOException taken) {
      String problem =
          "listener %s can't open UDP port %d on %s: %s"
              .formatted(endpoint.name(), endpoint.port(), endpoint.bind(), taken.getMessage());
      if (endpoint.isPortChosen() || endpoint.conf().publicPort() != null) {
        throw new IOException(problem, taken);
      }
      // Tickets name the port, so any will do unless a firewall is in the way.
      try {
        InetSocketAddress anyPort = new InetSocketAddress(address.getAddress(), 0);
        DatagramSockets other = new DatagramSockets(loops, anyPort, onEveryThread, handlers);
        Network.LOG.warn("The {}. It takes port {} instead.", problem, other.address().getPort());
        return other;
      } catch (IOException unusable) {
        throw new IOException(problem, unusable);
      }
    }
  }

  /**
   * A client has connected to this address of the machine, so its datagrams will come there too.
   */
  void onConnectionTo(InetAddress local) {
    for (DatagramSockets port : ports) {
      port.cover(local);
    }
  }

  void close() {
    ports.forEach(DatagramSockets::close);
  }
}
