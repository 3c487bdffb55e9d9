package dev.tactus.bench.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class RelayViewTest {
  private final RelayView view = new RelayView(7);

  @Test
  void followsItsOwnMovesInAnySeat() throws IOException {
    String first = view.nextMove();
    view.nextMove();
    view.check(broadcast(1, new RelayView(8).nextMove()));
    assertThat(view.movesBehind()).isEqualTo(2);
    view.check(broadcast(2, first));
    assertThat(view.movesBehind()).isEqualTo(1);
  }

  @Test
  void refusesAMissingTick() throws IOException {
    String move = view.nextMove();
    view.check(broadcast(1, move));
    assertThatThrownBy(() -> view.check(broadcast(3, move)))
        .hasMessageContaining("after tick 1000000001");
  }

  @Test
  void refusesAnOlderMove() throws IOException {
    String first = view.nextMove();
    view.check(broadcast(1, view.nextMove()));
    assertThatThrownBy(() -> view.check(broadcast(2, first))).hasMessageContaining("move 2 of 2");
  }

  private static String broadcast(int tick, String lastSeat) {
    return (1_000_000_000 + tick) + "0".repeat(9 * 19) + lastSeat;
  }
}
