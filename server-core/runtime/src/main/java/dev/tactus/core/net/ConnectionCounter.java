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
public final class ConnectionCounter {
  private static final int IPV6_NETWORK_BYTES = 8;

  private final int most;
  private final int mostPerAddress;
  private final Map<String, Integer> byAddress = new HashMap<>();
  private int total;

  ConnectionCounter(Limits limits) {
    this(limits.connections(), limits.connectionsPerAddress());
  }

  public ConnectionCounter(int most, int mostPerAddress) {
    this.most = most;
    this.mostPerAddress = mostPerAddress;
  }

  /** Counts a connection against both limits, or against neither. */
  public synchronized boolean tryAdmit(InetAddress address) {
    return total < most && tryCharge(address) && tryEnter();
  }

  public synchronized void release(InetAddress address) {
    leave();
    refund(address);
  }

  synchronized boolean tryEnter() {
    if (total >= most) {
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
        && byAddress.getOrDefault(networkOf(address), 0) >= mostPerAddress) {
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
