package dev.tactus.core.net;

import dev.tactus.api.Connection;
import dev.tactus.core.datagram.DatagramListener;
import dev.tactus.core.datagram.PacketChannel;
import io.netty.util.NetUtil;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Adds to a listener's tickets where their clients find it.
 *
 * @param publicHost the operator's name for the listener, if there is one
 * @param needsName whether an IP address won't do, because a certificate has a name
 */
record AddressedListener(
    DatagramListener listener,
    InetAddress bind,
    @Nullable String publicHost,
    int port,
    boolean needsName)
    implements DatagramListener {

  /** A listener on loopback is of no use to another machine, unless something forwards to it. */
  @Override
  public boolean isReachableBy(Connection client) {
    return listener.isReachableBy(client)
        && (publicHost != null
            || !bind.isLoopbackAddress()
            || addressOf(client).isLoopbackAddress());
  }

  @Override
  public Map<String, Object> issueTicket(PacketChannel channel) {
    Map<String, Object> ticket = new LinkedHashMap<>();
    hostFor(channel.client()).ifPresent(host -> ticket.put("host", host));
    ticket.put("port", port);
    ticket.putAll(listener.issueTicket(channel));
    return ticket;
  }

  /**
   * The listener's own address gets past a balancer. But a client from outside reaches a private
   * address only through a NAT, so it does better with the host of its connection.
   */
  Optional<String> hostFor(Connection client) {
    if (publicHost != null) {
      return Optional.of(publicHost);
    }
    boolean isBehindNat = isPrivate(bind) && !isPrivate(addressOf(client));
    return needsName || bind.isAnyLocalAddress() || bind.isLinkLocalAddress() || isBehindNat
        ? Optional.empty()
        : Optional.of(NetUtil.toAddressString(bind));
  }

  private static InetAddress addressOf(Connection client) {
    return NetUtil.createInetAddressFromIpAddressString(client.address());
  }

  private static boolean isPrivate(InetAddress address) {
    byte[] bytes = address.getAddress();
    return address.isLoopbackAddress()
        || address.isSiteLocalAddress()
        || (address instanceof Inet6Address
            ? (bytes[0] & 0xfe) == 0xfc // fc00::/7
            : bytes[0] == 100 && (bytes[1] & 0xc0) == 64); // 100.64.0.0/10
  }
}
