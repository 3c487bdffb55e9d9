package dev.tactus.mgr;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.api.NodeInfo;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LeastLoadedTest {
  private final LeastLoaded placer = new LeastLoaded();

  private static NodeInfo node(int id, double load, int rooms, long beat) {
    return new NodeInfo(id, "", List.of("game"), "", Map.of(), load, rooms, 0, false, beat);
  }

  private List<Integer> place(int rooms, NodeInfo... nodes) {
    return IntStream.range(0, rooms)
        .mapToObj(i -> placer.place("duel", List.of(nodes)).id())
        .toList();
  }

  @Test
  void loadComesBeforeRooms() {
    assertThat(place(10, node(1, 0.8, 0, 1), node(2, 0.1, 50, 1))).containsOnly(2);
  }

  @Test
  void roomsDecideBetweenLoadsThatAreAboutEqual() {
    assertThat(place(1, node(1, 0.11, 9, 1), node(2, 0.12, 3, 1))).containsOnly(2);
  }

  @Test
  void idleNodesTakeTurnsBetweenHeartbeats() {
    assertThat(place(6, node(1, 0, 0, 1), node(2, 0, 0, 1), node(3, 0, 0, 1)))
        .containsExactly(1, 2, 3, 1, 2, 3);
  }

  @Test
  void aBurstFillsTheLighterNodeAndThenBoth() {
    List<Integer> chosen = place(100, node(1, 0.1, 10, 1), node(2, 0.3, 30, 1));
    assertThat(chosen.subList(0, 15)).containsOnly(1);
    assertThat(chosen).filteredOn(id -> id == 1).hasSizeBetween(55, 65);
  }

  @Test
  void aHeartbeatReplacesTheCount() {
    place(5, node(1, 0, 0, 1));
    assertThat(place(1, node(1, 0, 0, 1), node(2, 0, 2, 1))).containsOnly(2);
    assertThat(place(1, node(1, 0, 0, 2), node(2, 0, 2, 1))).containsOnly(1);
  }
}
