package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.saving.Saving;
import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Snapshots of a game whose classes are mended, and loaded anew at each start and reload. */
class MendedSnapshotsTest extends NodeFixture {
  private TestRoom room;

  @BeforeEach
  void playThreeMoves() {
    // Verifying goes on from each snapshot, and compares every answer with the recorded one.
    node = builder.plugin("siege", Saving.class).verifyMatches().start();
    room = node.login("ann").joinOrCreate("siege");
    for (int units = 1; units <= 3; units++) {
      assertPlays(units);
    }
  }

  private void assertPlays(int units) {
    JsonNode seen = room.request(Saving.PLAY, null, JsonNode.class);
    assertThat(seen.get(0).asBoolean()).as("its references are to the room's own").isTrue();
    assertThat(seen.get(1).asInt()).isEqualTo(units);
  }

  @Test
  void lambdasConstantsAndTheRoomsOwnObjectsComeBack() {
    node.crash();
    room = node.login("ann").room(room.id());
    assertPlays(4);
    assertThat(logged("snapshot")).isEmpty();
  }

  @Test
  void theyMoveToAnotherBuildToo() {
    node.reload("siege", Saving.class);
    assertPlays(4);
    assertThat(logged("old build")).isEmpty();
    assertThat(node.records()).hasSize(2);
  }
}
