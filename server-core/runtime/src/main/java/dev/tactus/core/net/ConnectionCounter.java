package dev.tactus.core.net;

import dev.tactus.core.config.Limits;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;

/**
 * Counts connections against two limits: the total, and one for each address other than loopback.
 * They are counted separately, because a proxy's connection is open before its client's address is
 * known. An IPv6 /64 counts as one address, since one household has all of it.
 */
final class ConnectionCounter {
  private static final int IPV6_NETWORK_BYTES = 8;

  private final Limits limits;
  private final Map<String, Integer> byAddress = new HashMap<>();
  private int total;

  ConnectionCounter(Limits limits) {
    this.limits = limits;
  }

  synchronized boolean tryEnter() {
    if (total >= limits.connections()) {
      return false;
    }
    total++;
    return true;
  }

  synchronized void leave() {
    total--;
  }

  synchronized boolean tryCharge(InetAddress address) {
    if (!address.isLoopbackAddress()
        && byAddress.getOrDefault(networkOf(address), 0) >= limits.connectionsPerAddress()) {
      return false;
    }
    byAddress.merge(networkOf(address), 1, Integer::sum);
    return true;
  }

  synchronized void refund(InetAddress address) {
    byAddress.computeIfPresent(networkOf(address), (same, count) -> count == 1 ? null : count - 1);
  }

  private static String networkOf(InetAddress address) {
    byte[] bytes = address.getAddress();
    return HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, IPV6_NETWORK_BYTES));
  }

  synchronized int total() {
    return total;
  }
}
