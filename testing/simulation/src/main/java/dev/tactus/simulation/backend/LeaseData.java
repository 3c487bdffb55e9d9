package dev.tactus.simulation.backend;

import dev.tactus.spi.cluster.OwnerTable.Lease;
import dev.tactus.spi.cluster.OwnerTable.Renewal;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The nodes' leases, and the barred nodes with those who fail them over. */
final class LeaseData {
  private static final long RECENT_MILLIS = 60_000;

  private static final class Held {
    final Lease lease;
    final BooleanSupplier isConnected;
    long deadline;
    long renewals;

    Held(Lease lease, BooleanSupplier isConnected, long renewals) {
      this.lease = lease;
      this.isConnected = isConnected;
      this.renewals = renewals;
    }
  }

  private static final class Bar {
    final long millis;
    boolean isForgotten;

    /** The node that was last told to fail this one over. */
    @Nullable String worker;

    Bar(long millis) {
      this.millis = millis;
    }
  }

  private final InstantSource clock;
  private final Map<String, Held> leases = new LinkedHashMap<>();

  /** The bars that renewals report. */
  private final Map<String, Bar> bars = new LinkedHashMap<>();

  private final Set<String> everBarred = new HashSet<>();

  LeaseData(InstantSource clock) {
    this.clock = clock;
  }

  Map<String, Long> acquire(Lease lease, boolean barsLapsed, BooleanSupplier isConnected) {
    long now = clock.millis();
    boolean mayJoin = !everBarred.contains(lease.node());
    Map<String, Long> rivals = new LinkedHashMap<>();
    for (Held other : List.copyOf(leases.values())) {
      if (!areRivals(lease, other.lease)) {
        continue;
      }
      if (mayJoin && (!other.isConnected.getAsBoolean() || (barsLapsed && other.deadline <= now))) {
        bar(other.lease.node());
      } else {
        rivals.put(other.lease.node(), other.renewals);
      }
    }
    if (mayJoin && rivals.isEmpty()) {
      Held former = leases.get(lease.node());
      Held held = new Held(lease, isConnected, former == null ? 0 : former.renewals);
      leases.put(lease.node(), held);
      extend(held, lease, now);
    }
    return rivals;
  }

  private static boolean areRivals(Lease one, Lease other) {
    return !one.node().equals(other.node())
        && (one.serverId() == other.serverId() || !one.cluster().equals(other.cluster()));
  }

  private static void extend(Held held, Lease lease, long now) {
    held.deadline = now + lease.length().toMillis();
    held.renewals++;
  }

  Renewal renew(Lease lease, boolean barsLapsed, boolean takesFailovers) {
    long now = clock.millis();
    bars.values().removeIf(bar -> bar.isForgotten && now - bar.millis >= RECENT_MILLIS);
    Held held = leases.get(lease.node());
    if (held == null) {
      return new Renewal(false, List.copyOf(bars.keySet()), List.of());
    }
    // A late renewal may have waited out a freeze, in which no other node could renew either.
    boolean isOnTime = 2 * (held.deadline - now) >= lease.length().toMillis();
    extend(held, lease, now);
    if (barsLapsed && isOnTime) {
      leases.values().stream()
          .filter(other -> other.deadline <= now && !other.equals(held))
          .toList()
          .forEach(lapsed -> bar(lapsed.lease.node()));
    }
    return new Renewal(true, List.copyOf(bars.keySet()), assign(lease.node(), takesFailovers));
  }

  private List<String> assign(String node, boolean takesFailovers) {
    List<String> own = new ArrayList<>();
    bars.forEach(
        (barred, bar) -> {
          boolean isFree = bar.worker == null || !leases.containsKey(bar.worker);
          if (!bar.isForgotten && (isFree || node.equals(bar.worker))) {
            bar.worker = takesFailovers ? node : null;
            if (takesFailovers) {
              own.add(barred);
            }
          }
        });
    return List.copyOf(own);
  }

  Optional<String> holder(int serverId) {
    return leases.values().stream()
        .filter(held -> held.lease.serverId() == serverId)
        .map(held -> held.lease.node())
        .findFirst();
  }

  boolean barIfDisconnected(String node) {
    Held held = leases.get(node);
    if (held != null && held.isConnected.getAsBoolean()) {
      return false;
    }
    bar(node);
    return true;
  }

  void bar(String node) {
    leases.remove(node);
    everBarred.add(node);
    Bar earlier = bars.get(node);
    if (earlier == null || earlier.isForgotten) {
      bars.put(node, new Bar(clock.millis()));
    }
  }

  void forget(String node) {
    Bar bar = bars.get(node);
    if (bar != null) {
      bar.isForgotten = true;
    }
  }
}
