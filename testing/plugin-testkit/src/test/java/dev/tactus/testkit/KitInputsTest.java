package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The kit's own sending of numbered inputs. */
class KitInputsTest extends RoomFixture {
  @BeforeEach
  void startAGame() {
    start(
        kind(room -> {
              room.state(() -> Map.of("inputs", seen.size()));
              room.onInput(Integer.class, (player, input) -> seen.add(input));
            })
            .tickHertz(20));
  }

  private List<Integer> applied() {
    return seen.stream().filter(Integer.class::isInstance).map(Integer.class::cast).toList();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void anInputIsNumberedAndTheStateTellsWhenItIsIncluded(int deltas) {
    TestRoom room = node.connect().logIn("ann", deltas).joinOrCreate("game");
    assertThat(room.input(7)).isEqualTo(1);
    assertThat(room.input(8)).isEqualTo(2);
    long tick = room.tick();
    assertThat(room.lastInput()).isZero();
    node.advance(ms(50));
    assertThat(room.lastInput()).isEqualTo(1);
    node.advance(ms(50));
    assertThat(room.lastInput()).isEqualTo(2);
    assertThat(room.tick()).isEqualTo(tick + 2);
    assertThat(applied()).containsExactly(7, 8);
  }

  @Test
  void inputsGoAgainAfterAResumeAndMoreThanTheRoomLetsWaitAllArrive() {
    TestClient ann = login("ann");
    TestRoom room = ann.joinOrCreate("game");
    room.input(1);
    ann.close();
    IntStream.rangeClosed(2, 200).forEach(room::input);
    ann.resume();
    node.advance(seconds(11));
    assertThat(applied()).isEqualTo(IntStream.rangeClosed(1, 200).boxed().toList());
    assertThat(room.lastInput()).isEqualTo(200);
  }

  @Test
  void anInputThatNoClientCouldSendIsRefused() {
    TestRoom room = login("ann").joinOrCreate("game");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> room.input("x".repeat(511)))
        .withMessage("an input has at most 512 bytes, not 513");
    assertThatIllegalArgumentException().isThrownBy(() -> room.input(1, -1));
  }
}
