package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.api.room.RoomProvider;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** "Join or create" leads a seated player back to their match, whichever build it runs on. */
class RejoinTest extends RoomFixture {
  private static final Map<String, String> DUEL = Map.of("mode", "duel");

  private String room;

  @BeforeEach
  void joinAndReload() {
    start(kind());
    room = login("ann").joinOrCreate("game", DUEL, null).id();
    RoomProvider next = plugin -> List.of(kind());
    node.reload("game", next);
  }

  @Test
  void afterAReload() {
    assertThat(login("bob").joinOrCreate("game", DUEL, null).id()).isNotEqualTo(room);
    assertThat(login("ann").joinOrCreate("game", DUEL, null).id()).isEqualTo(room);
  }

  @Test
  void butNotOnOtherTermsOrAfterALeave() {
    TestClient ann = login("ann");
    assertThat(ann.joinOrCreate("game", Map.of("mode", "team"), null).id()).isNotEqualTo(room);
    ann.room(room).leave();
    assertThat(ann.joinOrCreate("game", DUEL, null).id()).isNotEqualTo(room);
  }
}
