package dev.tactus.core.net;

import dev.tactus.core.config.Limits;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts connections against the limits: in all, and for each address other than loopback. */
final class Headcount {
  private final Limits limits;
  private final Map<InetAddress, Integer> byAddress = new HashMap<>();
  private int total;

  Headcount(Limits limits) {
    this.limits = limits;
  }

  /** Counts a connection in, or returns the key of the limit that keeps it out. */
  synchronized @Nullable String enter(InetAddress address) {
    if (total >= limits.connections()) {
      return "limits.connections";
    }
    if (!address.isLoopbackAddress()
        && byAddress.getOrDefault(address, 0) >= limits.connectionsPerAddress()) {
      return "limits.connections_per_address";
    }
    byAddress.merge(address, 1, Integer::sum);
    total++;
    return null;
  }

  synchronized void leave(InetAddress address) {
    byAddress.computeIfPresent(address, (same, count) -> count == 1 ? null : count - 1);
    total--;
  }

  synchronized int total() {
    return total;
  }
}
