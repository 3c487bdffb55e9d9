package dev.tactus.core.routing;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tactus.api.NodeInfo;
import dev.tactus.api.TactusException;
import dev.tactus.core.config.Conf;
import dev.tactus.core.link.Capabilities;
import dev.tactus.core.link.Mesh;
import dev.tactus.core.link.RpcMethod;
import dev.tactus.core.lobby.Lobbies;
import dev.tactus.core.service.Capability;
import dev.tactus.core.service.Failures;
import dev.tactus.spi.cluster.Placer;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Asks a mgr which node a room should go to. With no mgr to ask, the nodes take turns. */
public final class Placement {
  /** A mgr that takes longer is passed over until it is heard from again. */
  private static final Duration MGR_WAIT = Duration.ofMillis(250);

  private static final RpcMethod<Wanted, Integer> PLACE =
      RpcMethod.of("place", Wanted.class, Integer.class);

  /** The mgr works out the candidates itself, so that this doesn't grow with the cluster. */
  private record Wanted(String kind, @Nullable Integer except) {}

  private final Mesh mesh;
  private final Capabilities capabilities;
  private final Supplier<List<Placer>> placers;
  private final AtomicInteger turn = new AtomicInteger();

  public Placement(Mesh mesh, Capabilities capabilities, Supplier<List<Placer>> placers) {
    this.mesh = mesh;
    this.capabilities = capabilities;
    this.placers = placers;
    mesh.answer(PLACE, wanted -> completedFuture(decide(wanted)));
  }

  /**
   * The nodes that have a kind: the available ones, if any are. Throws if there are none at all.
   */
  List<Integer> nodesWith(String kind) {
    List<Integer> nodes = capabilities.nodesWith(Capability.KIND, kind);
    if (nodes.isEmpty()) {
      throw capabilities.isAwaited(Capability.KIND, kind)
          ? Failures.nodeLost()
          : Lobbies.noKind(kind);
    }
    return mesh.nodes.preferAvailable(nodes);
  }

  CompletionStage<Integer> placeNew(String kind) {
    return place(new Wanted(kind, null));
  }

  /** Another node for a room of this one's, with its kind if any has. Throws if there is none. */
  public CompletionStage<Integer> placeMoving(String kind) {
    return place(new Wanted(kind, mesh.self));
  }

  public static TactusException noNode() {
    return new TactusException(409, "no_node", "There is no other game node to take the room.");
  }

  private List<Integer> candidatesFor(Wanted wanted) {
    Integer except = wanted.except();
    if (except == null) {
      return mesh.nodes.preferQuick(nodesWith(wanted.kind()));
    }
    List<Integer> others =
        mesh.nodes.preferQuick(
            mesh.nodes.available(mesh.nodes.withRole(Conf.Role.GAME)).stream()
                .filter(node -> !node.equals(except))
                .toList());
    List<Integer> familiar =
        others.stream()
            .filter(capabilities.nodesWith(Capability.KIND, wanted.kind())::contains)
            .toList();
    if (others.isEmpty()) {
      throw noNode();
    }
    return familiar.isEmpty() ? others : familiar;
  }

  private CompletionStage<Integer> place(Wanted wanted) {
    List<Integer> candidates = candidatesFor(wanted);
    Optional<Integer> mgr =
        mesh.nodes.withRole(Conf.Role.MGR).stream()
            .filter(node -> !mesh.nodes.isSlow(node))
            .findFirst();
    if (candidates.size() == 1 || mgr.isEmpty()) {
      return completedFuture(inTurn(candidates));
    }
    return mesh.askQuickly(mgr.get(), PLACE, wanted, MGR_WAIT)
        .handle(
            (node, failure) ->
                failure == null && candidates.contains(node) ? node : inTurn(candidates));
  }

  private int decide(Wanted wanted) {
    List<Integer> candidates = candidatesFor(wanted);
    List<NodeInfo> known =
        mesh.nodes.describeAll().stream().filter(node -> candidates.contains(node.id())).toList();
    return placers.get().stream()
        .max(Comparator.comparingInt(Placer::priority))
        .filter(placer -> !known.isEmpty())
        .map(placer -> placer.place(wanted.kind(), known).id())
        .orElseGet(() -> inTurn(candidates));
  }

  private int inTurn(List<Integer> candidates) {
    return candidates.get(Math.floorMod(turn.getAndIncrement(), candidates.size()));
  }
}
