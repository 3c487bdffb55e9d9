package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.herds.Herds;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A spatial grid in a mended game: saved, built anew by a restore, or constant. */
class GridInARoomTest extends NodeFixture {
  private static final String FIFTH_ANSWER = "[2, 3, 4][2, 3, 4][well]";

  private TestRoom room;

  @BeforeEach
  void moveFourTimes() {
    node = builder.plugin("herds", Herds.class).verifyMatches().start();
    room = node.login("ann").joinOrCreate("herd");
    for (int i = 0; i < 4; i++) {
      room.request(Herds.MOVE, null, String.class);
    }
  }

  @Test
  void itSurvivesACrash() {
    node.crash();
    room = node.login("ann").room(room.id());
    assertThat(room.request(Herds.MOVE, null, String.class)).isEqualTo(FIFTH_ANSWER);
    assertThat(logged("snapshot")).isEmpty();
  }

  @Test
  void itMovesToAnotherBuild() {
    node.reload("herds", Herds.class);
    assertThat(room.request(Herds.MOVE, null, String.class)).isEqualTo(FIFTH_ANSWER);
    assertThat(node.records()).hasSize(2);
  }

  @Test
  void oneThatAllRoomsChangeIsRefused() {
    assertThat(room.request(Herds.SHARE, null).message()).contains("Herds.TRACKS in a room");
  }
}
