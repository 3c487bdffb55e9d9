package dev.tactus.core.failover;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tactus.api.NodeInfo;
import dev.tactus.core.link.Mesh;
import dev.tactus.core.link.RpcMethod;
import dev.tactus.core.recovery.ReplayWarmUp;
import dev.tactus.core.room.LiveRoom;
import dev.tactus.core.room.RoomRegistry;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Executor;

/**
 * Has a node that has just started replay a few of another node's matches, as {@link ReplayWarmUp}
 * explains.
 */
public final class TakeoverWarmUp {
  private static final RpcMethod<Boolean, Long[]> SAMPLE =
      RpcMethod.of("sample rooms", Boolean.class, Long[].class);
  private static final int ROOMS = 20;

  private TakeoverWarmUp() {}

  public static void serve(Mesh mesh, RoomRegistry registry) {
    mesh.answer(
        SAMPLE,
        any ->
            completedFuture(
                registry.all().stream()
                    .filter(LiveRoom::isRecorded)
                    .limit(ROOMS)
                    .map(room -> room.opening.getGameId())
                    .toArray(Long[]::new)));
  }

  public static void start(Mesh mesh, ReplayWarmUp warmUp, Executor threads) {
    List<Integer> others = mesh.nodes.otherGameNodes();
    mesh.nodes.describeAll().stream()
        .filter(node -> others.contains(node.id()))
        .max(Comparator.comparingInt(NodeInfo::rooms))
        .ifPresent(
            busiest ->
                mesh.ask(busiest.id(), SAMPLE, true)
                    .thenAcceptAsync(ids -> warmUp.run(List.of(ids)), threads));
  }
}
