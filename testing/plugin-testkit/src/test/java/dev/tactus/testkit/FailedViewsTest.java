package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.Player;
import dev.tactus.api.room.RoomContext;
import java.util.function.Supplier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Bob's view fails until he mends it. The shared view has everyone's cards. */
class FailedViewsTest extends RoomFixture {
  private static final int MEND = 1;
  private static final int FINISH = 2;
  private static final String ALL_CARDS = "all the cards";

  record Unwritable(String card) {
    @Override
    public String card() {
      throw new IllegalStateException("no card");
    }
  }

  enum Fault {
    THROWS,
    IS_NULL,
    CANNOT_BE_ENCODED;

    Object view() {
      return switch (this) {
        case THROWS -> throw new IllegalStateException("no hand");
        case IS_NULL -> null;
        case CANNOT_BE_ENCODED -> new Unwritable("");
      };
    }
  }

  private TestClient bob;

  private void deal(RoomContext room, Supplier<Object> broken) {
    boolean[] isMended = {false};
    room.state(() -> ALL_CARDS);
    room.stateFor(player -> isMended[0] || !player.equals(bob.player()) ? "a hand" : broken.get());
    room.on(MEND, Void.class, (player, none) -> isMended[0] = true);
    room.on(FINISH, Void.class, (player, none) -> room.finish());
  }

  private String seatBoth(Fault fault) {
    builder.verifyMatches();
    start(kind(room -> deal(room, fault::view)).maxSpectators(1));
    bob = login("bob");
    String id = login("ann").joinOrCreate("game").id();
    bob.join(id);
    return id;
  }

  private void assertBobSawNoCards() {
    node.settle();
    for (int stateOrPatch : new int[] {100, 101}) {
      assertThat(bob.pushes(ROOMS, stateOrPatch, JsonNode.class).toString())
          .doesNotContain(ALL_CARDS);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aSeatedPlayerNeverGetsTheSpectatorsView(Fault fault) {
    String id = seatBoth(fault);
    assertBobSawNoCards();
    assertThat(login("eve").spectate(id).state(String.class)).isEqualTo(ALL_CARDS);

    bob.close();
    bob.resume();
    assertBobSawNoCards();

    node.crash();
    bob = login("bob");
    assertBobSawNoCards();

    bob.room(id).request(MEND, null);
    assertThat(bob.room(id).state(String.class)).isEqualTo("a hand");
  }

  @ParameterizedTest
  @EnumSource
  void norDoesTheirPlaybackShowIt(Fault fault) {
    String id = seatBoth(fault);
    node.advance(seconds(1));
    bob.room(id).request(MEND, null);
    bob.room(id).request(FINISH, null);

    Player viewer = bob.player();
    TestRoom playback =
        bob.join(asService(main -> main.rooms().playback(id, viewer, viewer)).data(String.class));
    node.advance(seconds(2));

    assertBobSawNoCards();
    assertThat(playback.state(String.class)).isEqualTo("a hand");
  }
}
