package dev.tactus.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.TactusException;
import dev.tactus.api.room.RoomType;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a room makes of numbered inputs. */
class InputsTest extends RoomFixture {
  record Step(int by) {}

  private final List<Long> ticks = new ArrayList<>();

  private void startACounter(UnaryOperator<RoomType> rules) {
    start(
        rules.apply(
            kind(room -> {
                  long[] sum = {0};
                  room.state(() -> sum[0]);
                  room.snapshots(seconds(1), Long.class, () -> sum[0], saved -> sum[0] = saved);
                  room.onInput(
                      Step.class,
                      (player, step) -> {
                        if (step.by() < 0) {
                          throw TactusException.refused("backwards", "Only forwards.");
                        }
                        sum[0] += step.by();
                        ticks.add(room.tick());
                      });
                })
                .tickHertz(20)));
  }

  private static byte[] run(TestRoom room, int first, String... inputs) {
    ByteArrayOutputStream message = new ByteArrayOutputStream();
    message.write(4);
    message.write(room.id().length());
    message.writeBytes(room.id().getBytes(UTF_8));
    message.write(first);
    for (String input : inputs) {
      message.write(0);
      message.write(input.length() % 128 + (input.length() < 128 ? 0 : 128));
      if (input.length() >= 128) {
        message.write(input.length() / 128);
      }
      message.writeBytes(input.getBytes(UTF_8));
    }
    return message.toByteArray();
  }

  private static String by(int amount) {
    return "{\"by\":" + amount + "}";
  }

  @Test
  void sendingMoreGainsNoSpeedEvenAfterARest() {
    startACounter(kind -> kind);
    TestRoom room = login("ann").joinOrCreate("game");
    node.advance(seconds(5));

    IntStream.range(0, 100).forEach(i -> room.input(new Step(1)));
    node.advance(seconds(1));

    assertThat(room.state(Long.class)).isEqualTo(20);
    assertThat(ticks).doesNotHaveDuplicates();
  }

  @Test
  void repeatsAreSkippedAndARunAfterAGapWaitsToBeSentAgain() {
    startACounter(kind -> kind);
    TestClient ann = login("ann");
    TestRoom room = ann.joinOrCreate("game");

    ann.sendOnConnection(run(room, 3, by(100)));
    ann.sendOnConnection(run(room, 1, by(1)));
    ann.sendOnConnection(run(room, 1, by(7), by(10)));
    node.advance(seconds(1));
    assertThat(room.state(Long.class)).isEqualTo(11);

    ann.sendOnConnection(run(room, 2, by(7), by(100)));
    node.advance(seconds(1));
    assertThat(room.state(Long.class)).isEqualTo(111);
    assertThat(room.lastInput()).isEqualTo(3);
  }

  @Test
  void atMost128Wait() {
    startACounter(kind -> kind);
    TestClient ann = login("ann");
    TestRoom room = ann.joinOrCreate("game");

    ann.sendOnConnection(run(room, 1, Collections.nCopies(200, by(1)).toArray(String[]::new)));
    node.advance(seconds(11));

    assertThat(room.lastInput()).isEqualTo(128);
  }

  @Test
  void aMessageThatIsMalformedOrTooLongIsRefused() {
    startACounter(kind -> kind);
    TestClient ann = login("ann");
    TestRoom room = ann.joinOrCreate("game");
    byte[] whole = run(room, 1, by(1));
    String largest = by(1) + " ".repeat(504);

    for (byte[] bad :
        List.of(
            Arrays.copyOf(whole, whole.length - 1),
            new byte[] {3, 1},
            new byte[] {3, 1, 1, 1},
            run(room, 1, largest + " "),
            run(room, 1, Collections.nCopies(32, largest).toArray(String[]::new)))) {
      ann.sendOnConnection(bad);
      assertThat(refusal(ann.await(0))).isEqualTo("400 bad_envelope");
    }
    ann.sendOnConnection(run(room, 1, Collections.nCopies(31, largest).toArray(String[]::new)));
    node.advance(seconds(2));

    assertThat(room.state(Long.class)).isEqualTo(31);
  }

  @Test
  void aRefusedInputCountsAndItsPlayerIsToldWhy() {
    startACounter(kind -> kind);
    TestClient ann = login("ann");
    TestRoom room = ann.joinOrCreate("game");

    room.input(new Step(-1));
    room.input(Map.of("by", "far"));
    room.input(new Step(5));
    node.advance(seconds(1));

    assertThat(ann.pushes(ROOMS, 106, JsonNode.class))
        .extracting(told -> told.path("reason").asText())
        .containsExactly("backwards", "bad_data");
    assertThat(room.lastInput()).isEqualTo(3);
    assertThat(room.state(Long.class)).isEqualTo(5);
  }

  @Test
  void aRoomWithNoHandlerSaysSo() {
    start(kind(room -> room.state(() -> 0)).tickHertz(20));
    TestClient ann = login("ann");
    ann.joinOrCreate("game").input(1);
    node.advance(ms(50));

    assertThat(ann.pushes(ROOMS, 106, JsonNode.class))
        .extracting(told -> told.path("reason").asText())
        .containsExactly("no_route");
  }

  @Test
  void aSpectatorsInputsAreRefused() {
    startACounter(kind -> kind.maxSpectators(1));
    TestRoom room = login("ann").joinOrCreate("game");

    TestClient eve = login("eve");
    eve.spectate(room.id()).input(new Step(1));
    node.advance(ms(100));

    assertThat(eve.pushes(ROOMS, 106, JsonNode.class))
        .extracting(told -> told.path("reason").asText())
        .containsExactly("no_seat");

    assertThat(ticks).isEmpty();
  }

  @Test
  void progressIsToldOnlyWithTheStateThatIncludesItEvenIfThatIsUnchanged() {
    startACounter(kind -> kind.syncEvery(4));
    TestRoom room = login("ann").joinOrCreate("game");
    IntStream.range(0, 30).forEach(i -> room.input(new Step(i < 15 ? 1 : 0)));

    for (int tick = 0; tick < 34; tick++) {
      node.advance(ms(50));
      assertThat(room.state(Long.class)).isEqualTo(Math.min(15, room.lastInput()));
    }
    assertThat(room.lastInput()).isEqualTo(30);
  }

  @Test
  void aRoomWithNoViewStillTellsProgress() {
    start(kind(room -> room.onInput(Step.class, (player, step) -> {})).tickHertz(20));
    TestRoom room = login("ann").joinOrCreate("game");

    room.input(new Step(1));
    node.advance(ms(50));

    assertThat(room.lastInput()).isEqualTo(1);
  }

  @Test
  void repeatsAreStillDroppedAfterACrashAndANewSeatCountsFromOne() {
    builder.verifyMatches();
    startACounter(kind -> kind);
    TestClient ann = login("ann");
    TestRoom room = ann.joinOrCreate("game");
    TestClient bob = login("bob");
    bob.join(room.id());
    IntStream.range(0, 30).forEach(i -> room.input(new Step(1)));
    node.advance(seconds(3));

    node.crash();
    ann.resume();
    bob.resume();
    ann.sendOnConnection(run(room, 29, by(1), by(1), by(100)));
    node.advance(seconds(1));
    assertThat(room.state(Long.class)).isEqualTo(130);
    assertThat(room.lastInput()).isEqualTo(31);

    room.leave();
    ann.join(room.id());
    assertThat(room.lastInput()).isZero();
    ann.sendOnConnection(run(room, 32, by(1)));
    room.input(new Step(1000));
    node.advance(seconds(1));
    assertThat(room.state(Long.class)).isEqualTo(1130);
  }

  @Test
  void aNewClientsInputsReplaceThoseThatWereWaiting() {
    startACounter(kind -> kind);
    TestRoom old = login("ann").joinOrCreate("game");
    IntStream.range(0, 20).forEach(i -> old.input(new Step(1)));
    node.advance(ms(100));

    TestRoom reloaded = login("ann").room(old.id());
    long sum = reloaded.state(Long.class);
    reloaded.input(new Step(1000));
    node.advance(seconds(2));

    assertThat(reloaded.state(Long.class)).isEqualTo(sum + 1000);
  }

  @Test
  void aKindThatDoesNotTickIsToldThatItMust() {
    builder.set("debug", "true");
    start(kind(room -> room.onInput(Step.class, (player, step) -> {})));

    assertThat(login("ann").request(ROOMS, CREATE, Map.of("kind", "game")).toString())
        .contains("game needs a tick rate to take inputs");
  }
}
