package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A game whose work is too slow on one machine, and quick enough on another. */
class TimeOutTest extends RecordFixture {
  private static final int WORK = 9;

  private boolean isMachineSlow;

  @BeforeEach
  void startGame() {
    more =
        room ->
            room.on(
                WORK,
                Void.class,
                (player, none) -> {
                  if (!(isMachineSlow && room.timeOut("too_slow"))) {
                    room.send(player, WORK, "done");
                  }
                });
    start(counter());
  }

  @Test
  void aSlowerReplayGoesOn() {
    TestRoom room = login("ann").joinOrCreate("game");
    room.request(WORK, null);
    room.request(ADD, 5);

    isMachineSlow = true;
    node.crash();

    assertThat(login("ann").room(room.id()).request(ADD, 1, Total.class).sum()).isEqualTo(6);
  }

  @Test
  void aFasterReplayTimesOutToo() {
    TestClient ann = login("ann");
    TestRoom room = ann.joinOrCreate("game");
    isMachineSlow = true;
    room.request(WORK, null);
    assertThat(reasons()).containsExactly("too_slow");

    isMachineSlow = false;
    node.verify(node.records().get(0));
    Reply offer = asService(main -> main.rooms().playback(room.id(), ann.player(), ann.player()));
    TestRoom playback = ann.join(offer.data(String.class));
    node.advance(seconds(1));
    assertThat(playback.closedReason()).contains("too_slow");
  }
}
