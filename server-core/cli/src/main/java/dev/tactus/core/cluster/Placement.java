package dev.tactus.core.cluster;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tactus.api.NodeInfo;
import dev.tactus.core.config.Conf;
import dev.tactus.spi.cluster.Placer;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * Asks a mgr where a room should go. With none to ask, any candidate will do. Safe on any thread.
 */
public final class Placement {
  private static final RpcMethod<Wanted, Integer> PLACE =
      RpcMethod.of("place", Wanted.class, Integer.class);

  private record Wanted(String kind, List<Integer> candidates) {}

  private final Mesh mesh;
  private final Supplier<List<Placer>> placers;
  private final AtomicInteger turn = new AtomicInteger();

  public Placement(Mesh mesh, Supplier<List<Placer>> placers) {
    this.mesh = mesh;
    this.placers = placers;
    mesh.answer(PLACE, wanted -> completedFuture(decide(wanted)));
  }

  /** Picks one of these nodes; one that is draining only if all are. The stage never fails. */
  public CompletionStage<Integer> place(String kind, List<Integer> nodes) {
    List<Integer> staying = nodes.stream().filter(node -> !mesh.isDraining(node)).toList();
    Wanted wanted = new Wanted(kind, staying.isEmpty() ? nodes : staying);
    if (wanted.candidates().size() == 1) {
      return completedFuture(wanted.candidates().get(0));
    }
    List<Integer> mgr = mesh.withRole(Conf.Role.MGR).stream().limit(1).toList();
    return mesh.survey(mgr, PLACE, wanted)
        .thenApply(answers -> answers.values().stream().findAny().orElseGet(() -> inTurn(wanted)));
  }

  private int decide(Wanted wanted) {
    List<NodeInfo> known =
        mesh.nodes().stream().filter(node -> wanted.candidates().contains(node.id())).toList();
    return placers.get().stream()
        .max(Comparator.comparingInt(Placer::priority))
        .filter(placer -> !known.isEmpty())
        .map(placer -> placer.place(wanted.kind(), known).id())
        .filter(wanted.candidates()::contains)
        .orElseGet(() -> inTurn(wanted));
  }

  private int inTurn(Wanted wanted) {
    return wanted
        .candidates()
        .get(Math.floorMod(turn.getAndIncrement(), wanted.candidates().size()));
  }
}
