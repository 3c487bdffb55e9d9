package com.example.__package__;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.tactus.api.Player;
import dev.tactus.testkit.TestClient;
import dev.tactus.testkit.TestNode;
import dev.tactus.testkit.TestRoom;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Plays on the real node, whose clock moves only when the test moves it. */
class __Class__Test {
  record Click(int dot) {}

  record Board(int dot, int x, int y, Map<Player, Integer> scores) {}

  record Outcome(Player winner) {}

  private final TestNode node =
      TestNode.builder().plugin("__name__", __Class__Plugin.class).verifyMatches().start();
  private final TestClient ann = node.login("ann");
  private final TestRoom room = ann.joinOrCreate("__name__");

  /** Also replays each match, and fails if the replay differs. */
  @AfterEach
  void stop() {
    node.close();
  }

  @Test
  void theFirstToClickEnoughDotsWins() {
    TestRoom rival = node.login("bob").joinOrCreate("__name__");

    for (int dot = 1; dot < 100 && room.closedReason().isEmpty(); dot++) {
      assertEquals("too_late", rival.request(1, new Click(dot - 1)).reason());
      assertEquals(200, room.request(1, new Click(dot)).code());
    }

    assertEquals(ann.player(), rival.outcome(Outcome.class).winner());
  }

  @Test
  void aDotThatNobodyClicksJumps() {
    Board before = room.state(Board.class);

    node.advance(Duration.ofSeconds(3));

    assertNotEquals(before, room.state(Board.class));
  }
}
