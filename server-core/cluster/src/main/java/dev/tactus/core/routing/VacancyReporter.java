package dev.tactus.core.routing;

import com.google.protobuf.ByteString;
import dev.tactus.api.Player;
import dev.tactus.core.link.Capabilities;
import dev.tactus.core.link.Mesh;
import dev.tactus.core.link.Nodes;
import dev.tactus.core.link.RpcMethod;
import dev.tactus.core.lobby.VacancyListener;
import dev.tactus.core.service.Capability;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps each kind's {@link JoinBalancer} told of the free seats on this node. */
public final class VacancyReporter implements VacancyListener {
  static final RpcMethod<Report, Boolean> REPORT = RpcMethod.reliable("vacancies", Report.class);

  private static final Duration CHECK_INTERVAL = Duration.ofSeconds(1);

  /** The public rooms of one kind whose options match. */
  record Pool(String kind, String terms) {}

  record Report(Pool pool, int freeSeats, @Nullable Player arrived) {}

  private record Told(int balancer, int freeSeats) {}

  private final Mesh mesh;
  private final Capabilities capabilities;
  private final Map<Pool, Told> told = new LinkedHashMap<>();

  public VacancyReporter(Mesh mesh, Capabilities capabilities) {
    this.mesh = mesh;
    this.capabilities = capabilities;
    mesh.clock.repeat(CHECK_INTERVAL, this::followBalancers);
  }

  @Override
  public synchronized void onVacancies(
      String kind, ByteString terms, int freeSeats, @Nullable Player arrived) {
    report(new Pool(kind, terms.toStringUtf8()), freeSeats, arrived, balancerOf(kind));
  }

  private void report(Pool pool, int freeSeats, @Nullable Player arrived, int balancer) {
    Told now = new Told(balancer, freeSeats);
    Told before = freeSeats == 0 ? told.remove(pool) : told.put(pool, now);
    if (before != null && before.balancer() != balancer && !mesh.nodes.isLost(before.balancer())) {
      mesh.tell(before.balancer(), REPORT, new Report(pool, 0, null));
    }
    if (arrived != null || (before == null ? freeSeats > 0 : !before.equals(now))) {
      mesh.tell(balancer, REPORT, new Report(pool, freeSeats, arrived));
    }
  }

  /** The node that balances a kind changes when nodes come and go. */
  private synchronized void followBalancers() {
    Map<String, Integer> balancers = new HashMap<>();
    new LinkedHashMap<>(told)
        .forEach(
            (pool, last) ->
                report(
                    pool,
                    last.freeSeats(),
                    null,
                    balancers.computeIfAbsent(pool.kind(), this::balancerOf)));
  }

  private int balancerOf(String kind) {
    List<Integer> nodes = mesh.nodes.preferAvailable(capabilities.nodesWith(Capability.KIND, kind));
    return nodes.isEmpty() ? mesh.self : Nodes.pick(nodes, kind.hashCode());
  }
}
