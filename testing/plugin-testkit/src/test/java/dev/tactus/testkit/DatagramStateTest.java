package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.room.RoomContext;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a room's clients get while their state goes as datagrams, of which a fifth are lost. */
class DatagramStateTest extends RoomFixture {
  private static final int SET = 1;
  private static final int NOTE = 2;
  private static final int FINISH = 3;
  private static final int TALK = 4;

  private Object view = 0;
  private RoomContext context;

  private TestRoom join(int hertz) {
    builder.network(ms(150), ms(20), 0.2);
    start(
        kind(room -> {
              context = room;
              room.state(() -> view);
              room.on(SET, Integer.class, (player, value) -> view = value);
              room.on(TALK, Integer.class, (player, value) -> room.broadcastTransient(NOTE, value));
              room.on(
                  FINISH,
                  Void.class,
                  (player, none) -> {
                    view = -1;
                    room.broadcastTransient(NOTE, -1);
                    room.finish();
                  });
            })
            .tickHertz(hertz));
    TestRoom room = login("ann").joinOrCreate("game");
    room.state(JsonNode.class);
    return room;
  }

  @Test
  void aLastStateThatIsLostIsSentAgain() {
    TestRoom room = join(20);
    for (int value = 1; value <= 40; value++) {
      view = value;
      node.advance(ms(1500));
      assertThat(room.state(Integer.class)).isEqualTo(value);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 20})
  void aReplyAndTheEndComeAfterTheStateOfTheirStep(int hertz) {
    TestRoom room = join(hertz);
    for (int value = 1; value <= 40; value++) {
      room.request(SET, value);
      assertThat(room.state(Integer.class)).isEqualTo(value);
    }
    room.request(FINISH, null);

    assertThat(room.state(Integer.class)).isEqualTo(-1);
    assertThat(room.pushes(NOTE, Integer.class)).containsExactly(-1);
  }

  @Test
  void aReliablePushNeverComesBeforeAnEarlierState() {
    TestRoom room = join(20);
    onTick =
        () -> {
          if (context.tick() % 5 == 0) {
            context.broadcast(NOTE, view);
          }
          view = context.tick();
        };
    int checked = 0;
    for (int millis = 0; millis < 20_000; millis += 5) {
      node.advance(ms(5));
      for (long earlier : room.pushes(NOTE, Long.class)) {
        assertThat(room.state(Long.class)).isGreaterThanOrEqualTo(earlier);
        checked++;
      }
    }
    assertThat(checked).isGreaterThan(60);
  }

  @ParameterizedTest
  @ValueSource(ints = {3_000, 40_000})
  void aChangeThatIsLargerThanADatagramArrives(int length) {
    TestRoom room = join(20);
    for (char letter = 'a'; letter <= 'j'; letter++) {
      view = String.valueOf(letter).repeat(length);
      node.advance(seconds(4));
      assertThat(room.state(String.class)).isEqualTo(view);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 20})
  void aTransientPushComesBeforeTheReplyOfItsStep(int hertz) {
    TestRoom room = join(hertz);
    for (int value = 1; value <= 40; value++) {
      room.request(TALK, value);
      assertThat(room.pushes(NOTE, Integer.class)).containsExactly(value);
    }
  }

  @Test
  void transientPushesMayBeLostUnlessTheirStepHasAReliableOne() {
    TestRoom room = join(20);
    onTick =
        () -> {
          context.broadcastTransient(NOTE, 0);
          if (context.tick() % 2 == 0) {
            context.broadcastTransient(TALK, 1);
            context.broadcast(TALK, 2);
            context.broadcastTransient(TALK, 3);
          }
        };
    node.advance(seconds(20));
    onTick = () -> {};
    node.advance(seconds(10));

    assertThat(room.pushes(TALK, Integer.class))
        .isEqualTo(IntStream.range(0, 600).mapToObj(i -> 1 + i % 3).toList());
    assertThat(room.pushes(NOTE, Integer.class)).hasSizeBetween(330, 390);
  }
}
