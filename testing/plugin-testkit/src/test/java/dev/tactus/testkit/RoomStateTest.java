package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.room.RoomType;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RoomStateTest extends RoomFixture {
  private static final int STATE = 100;
  private static final int PATCH = 101;

  record Board(int turn, List<String> hand) {}

  private final AtomicInteger turn = new AtomicInteger();

  private RoomType board() {
    return kind(
        room -> {
          room.on(1, Integer.class, (player, number) -> turn.set(number));
          room.state(() -> new Board(turn.get(), List.of()));
        });
  }

  private static String received(TestClient client) {
    return client.pushes(ROOMS, STATE, JsonNode.class).size()
        + " whole, "
        + client.pushes(ROOMS, PATCH, JsonNode.class).size()
        + " patches";
  }

  @Test
  void stateComesWholeThenAsPatchesAndNotAtAllIfUnchanged() {
    start(board().tickHertz(20));
    TestClient ann = login("ann");
    TestRoom room = ann.joinOrCreate("game");
    room.request(1, 5);
    room.request(1, 5);
    node.advance(seconds(1));

    assertThat(room.state(Board.class).turn()).isEqualTo(5);
    assertThat(received(ann)).isEqualTo("1 whole, 1 patches");
    assertThat(login("bob").join(room.id()).state(Board.class).turn()).isEqualTo(5);
  }

  @Test
  void aKindCanCaptureLessOftenThanItTicks() {
    start(board().tickHertz(20).syncEvery(4));
    TestClient ann = login("ann");
    ann.joinOrCreate("game");
    onTick = turn::incrementAndGet;
    node.advance(seconds(1));
    assertThat(received(ann)).isEqualTo("1 whole, 5 patches");
  }

  @Test
  void aHandIsHiddenFromOpponentsAndSpectators() {
    start(
        kind(room -> {
              room.state(() -> new Board(1, List.of()));
              room.stateFor(player -> new Board(1, List.of("hand of " + player)));
            })
            .maxSpectators(1));
    TestClient ann = login("ann");
    TestClient bob = login("bob");
    TestRoom hers = ann.joinOrCreate("game");
    bob.join(hers.id());

    assertThat(hers.state(Board.class).hand()).containsExactly("hand of " + ann.player());
    assertThat(bob.pushes(ROOMS, STATE, JsonNode.class).toString())
        .contains(bob.player().id())
        .doesNotContain(ann.player().id());
    assertThat(login("cat").spectate(hers.id()).state(Board.class).hand()).isEmpty();
  }

  @Test
  void aMissedPatchBringsWholeStateEvenIfNothingChangesAgain() {
    start(board());
    TestClient ann = login("ann");
    TestRoom room = ann.joinOrCreate("game");
    ann.setCongested(true);
    room.request(1, 7);
    ann.setCongested(false);
    node.advance(ms(200));

    assertThat(room.state(Board.class).turn()).isEqualTo(7);
    assertThat(received(ann)).isEqualTo("2 whole, 0 patches");
  }

  @Test
  void aResumeBringsWholeState() {
    start(board());
    TestClient ann = login("ann");
    TestRoom room = ann.joinOrCreate("game");
    ann.close();
    login("bob").join(room.id()).request(1, 9);
    ann.resume();

    assertThat(room.state(Board.class).turn()).isEqualTo(9);
    assertThat(received(ann)).isEqualTo("2 whole, 0 patches");
  }
}
