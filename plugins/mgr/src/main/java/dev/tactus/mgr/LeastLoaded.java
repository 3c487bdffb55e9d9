package dev.tactus.mgr;

import dev.tactus.api.NodeInfo;
import dev.tactus.spi.cluster.Placer;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.pf4j.Extension;

/**
 * Picks the least loaded node, and among nodes with about equal load, the one with the fewest
 * rooms. Rooms placed since a node's last heartbeat count too, or a burst would all go to one node.
 */
@Extension
public final class LeastLoaded implements Placer {
  /** Loads are compared in steps, since a smaller difference is noise. */
  private static final double LOAD_STEP = 0.05;

  private static final double LEAST_ROOM_LOAD = 0.001;
  private static final double MOST_ROOM_LOAD = 0.01;

  private record Placed(long beat, int rooms) {}

  private final Map<Integer, Placed> placedSinceBeat = new HashMap<>();

  @Override
  public synchronized NodeInfo place(String kind, List<NodeInfo> candidates) {
    double roomLoad = roomLoad(candidates);
    NodeInfo chosen =
        Collections.min(
            candidates,
            Comparator.comparingInt(
                    (NodeInfo node) -> (int) ((node.load() + roomLoad * placed(node)) / LOAD_STEP))
                .thenComparingInt(node -> node.rooms() + placed(node)));
    placedSinceBeat.put(chosen.id(), new Placed(chosen.beat(), placed(chosen) + 1));
    return chosen;
  }

  private int placed(NodeInfo node) {
    Placed placed = placedSinceBeat.get(node.id());
    return placed != null && placed.beat() == node.beat() ? placed.rooms() : 0;
  }

  /** What one more room is likely to add. Bounded, since few rooms make a poor average. */
  private static double roomLoad(List<NodeInfo> nodes) {
    double load = nodes.stream().mapToDouble(NodeInfo::load).sum();
    int rooms = nodes.stream().mapToInt(NodeInfo::rooms).sum();
    return Math.max(LEAST_ROOM_LOAD, Math.min(MOST_ROOM_LOAD, load / Math.max(1, rooms)));
  }
}
