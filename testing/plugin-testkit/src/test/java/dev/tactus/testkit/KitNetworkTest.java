package dev.tactus.testkit;

import static java.time.Duration.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.room.RoomContext;
import dev.tactus.api.room.RoomProvider;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The kit's bad network. */
class KitNetworkTest extends RoomFixture {
  private static final int ECHO = 1;

  record World(long x, long sum) {}

  private final List<Integer> applied = new ArrayList<>();
  private final List<Long> seenAtInputs = new ArrayList<>();
  private final List<Duration> roundTrips = new ArrayList<>();
  private long ticks;

  private void startAGame() {
    onTick = () -> ticks++;
    start(kind(this::setUp).tickHertz(20));
  }

  private void setUp(RoomContext room) {
    room.state(() -> new World(ticks, applied.stream().mapToLong(Integer::longValue).sum()));
    room.rewind(seconds(2));
    room.answer(ECHO, Integer.class, (player, number) -> number);
    room.onInput(
        Integer.class,
        (player, input) -> {
          applied.add(input);
          seenAtInputs.add(room.seenBy(player, World.class).x());
          roundTrips.add(room.roundTrip(player));
        });
  }

  /** Sends an input at each tick, and returns the tick that the client had after each. */
  private List<Long> play(TestRoom room, int from, int to) {
    List<Long> shown = new ArrayList<>();
    for (int input = from; input <= to; input++) {
      room.input(input);
      node.advance(ms(50));
      shown.add(room.tick());
    }
    return shown;
  }

  private Duration timeOfARequest(TestClient client) {
    Instant start = node.now();
    client.request(1001, 1, null);
    return Duration.between(start, node.now());
  }

  private void assertAllApplied(TestRoom room, int count) {
    node.advance(seconds(3));
    assertThat(applied).isEqualTo(IntStream.rangeClosed(1, count).boxed().toList());
    assertThat(room.lastInput()).isEqualTo(count);
    assertThat(room.state(World.class).sum()).isEqualTo(count * (count + 1L) / 2);
  }

  @Test
  void statesAreLostWhileInputsAndRequestsAllArrive() {
    builder.network(ms(150), ms(60), 0.1);
    startAGame();
    TestClient ann = login("ann");
    TestRoom room = ann.joinOrCreate("game");

    assertThat(play(room, 1, 400)).isSorted();
    assertThat(ann.pushes(ROOMS, 101, JsonNode.class)).hasSizeBetween(330, 380);
    assertAllApplied(room, 400);
    for (int number = 0; number < 30; number++) {
      assertThat(room.request(ECHO, number, Integer.class)).isEqualTo(number);
    }
  }

  @Test
  void theSameSeedLosesTheSameStates() {
    List<List<Long>> runs = new ArrayList<>();
    for (int seed : List.of(1, 1, 2)) {
      RoomProvider rooms = plugin -> List.of(kind(this::setUp).tickHertz(20));
      node =
          TestNode.builder().plugin("game", rooms).network(ms(100), ms(20), 0.1).seed(seed).start();
      runs.add(play(login("ann").joinOrCreate("game"), 1, 100));
      node.close();
    }
    node = null;
    assertThat(runs.get(0)).isEqualTo(runs.get(1)).isNotEqualTo(runs.get(2));
  }

  @Test
  void aClientsOwnLatencyIsMeasuredSoTheRoomBelievesWhatItSaw() {
    startAGame();
    TestClient ann = login("ann");
    ann.setNetwork(ms(600), ZERO, 0);
    assertThat(timeOfARequest(ann)).hasMillis(600);
    assertThat(timeOfARequest(login("bob"))).isZero();

    TestRoom room = ann.joinOrCreate("game");
    node.advance(seconds(1));
    long saw = room.state(World.class).x();
    assertThat(ticks - saw).isEqualTo(6);
    room.input(1);
    node.advance(ms(400));
    assertThat(seenAtInputs).containsExactly(saw);
    assertThat(roundTrips).containsExactly(ms(600));
  }

  @Test
  void datagramsOpenAgainAfterAResumeACrashAndASilence() {
    builder.network(ms(100), ZERO, 0.1);
    startAGame();
    TestClient ann = login("ann");
    TestRoom room = ann.joinOrCreate("game");
    play(room, 1, 20);
    ann.close();
    ann.resume();
    assertThat(node.metric("datagram_channels")).isEqualTo(1);
    play(room, 21, 40);
    ann.setNetwork(ms(100), ZERO, 0.9);
    play(room, 41, 100);
    node.advance(seconds(60));
    ann.setNetwork(ms(100), ZERO, 0);
    node.advance(seconds(20));
    assertThat(node.metric("datagram_channels")).isEqualTo(1);
    assertAllApplied(room, 100);

    node.crash();
    login("ann");
    assertThat(node.metric("datagram_channels")).isEqualTo(1);
  }
}
