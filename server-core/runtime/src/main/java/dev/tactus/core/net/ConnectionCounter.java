package dev.tactus.core.net;

import dev.tactus.core.config.Limits;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.Map;

/**
 * Counts connections against two limits: the total, and one for each address other than loopback.
 * They are counted separately, because a proxy's connection is open before its client's address is
 * known.
 */
final class ConnectionCounter {
  private final Limits limits;
  private final Map<InetAddress, Integer> byAddress = new HashMap<>();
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
        && byAddress.getOrDefault(address, 0) >= limits.connectionsPerAddress()) {
      return false;
    }
    byAddress.merge(address, 1, Integer::sum);
    return true;
  }

  synchronized void refund(InetAddress address) {
    byAddress.computeIfPresent(address, (same, count) -> count == 1 ? null : count - 1);
  }

  synchronized int total() {
    return total;
  }
}
