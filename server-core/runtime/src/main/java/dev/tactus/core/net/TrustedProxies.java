package dev.tactus.core.net;

import dev.tactus.core.config.ConfException;
import io.netty.handler.ipfilter.IpFilterRuleType;
import io.netty.handler.ipfilter.IpSubnetFilterRule;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The proxies that a listener trusts to report a client's address. It makes no DNS lookups. */
final class TrustedProxies {
  /** Some proxies add the client's port. */
  private static final Pattern WITH_PORT = Pattern.compile("(\\[.+]|[\\d.]+):\\d+");

  private final List<IpSubnetFilterRule> subnets;

  TrustedProxies(String listener, List<String> subnets) {
    this.subnets = subnets.stream().map(text -> subnet(listener, text)).toList();
  }

  private static IpSubnetFilterRule subnet(String listener, String text) {
    String[] parts = text.split("/", 2);
    try {
      InetAddress first = parse(parts[0]);
      int bits =
          parts.length == 2 ? Integer.parseInt(parts[1]) : first.getAddress().length * Byte.SIZE;
      return new IpSubnetFilterRule(first, bits, IpFilterRuleType.ACCEPT);
    } catch (IllegalArgumentException wrong) {
      throw new ConfException(
          "listeners.%s.trusted_proxies: '%s' is no IP address or range, such as 10.0.0.0/8"
              .formatted(listener, text));
    }
  }

  boolean include(InetAddress peer) {
    return subnets.stream().anyMatch(subnet -> subnet.matches(new InetSocketAddress(peer, 0)));
  }

  /**
   * Each proxy appends the address that it received the request from to {@code X-Forwarded-For}, so
   * the client is the last address that isn't trusted. Earlier entries could be forged by the
   * client, and are ignored.
   */
  InetAddress clientBehind(InetAddress peer, String forwardedFor) {
    InetAddress client = peer;
    String[] hops = forwardedFor.split(",", -1);
    for (int i = hops.length - 1; i >= 0 && include(client); i--) {
      String hop = hops[i].strip();
      if (!hop.isEmpty()) {
        Matcher withPort = WITH_PORT.matcher(hop);
        client = parse(withPort.matches() ? withPort.group(1) : hop);
      }
    }
    return client;
  }

  static InetAddress parse(String text) {
    InetAddress address = NetUtil.createInetAddressFromIpAddressString(text);
    if (address == null) {
      throw new IllegalArgumentException("'" + text + "' is no IP address");
    }
    return address;
  }
}
