package dev.tactus.testkit;

import static java.time.Duration.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.Player;
import dev.tactus.api.room.Room;
import dev.tactus.api.room.RoomType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a room is told of how the world looked to a player. A target moves 10 units a tick. */
class RewindTest extends RoomFixture {
  private static final int LOOK = 1;

  record Target(double x, long score) {}

  record Shot(Target seen, long tick) {}

  record World(Map<String, Target> targets, List<Shot> shots) {}

  record Targets(Map<String, Target> targets) {}

  private LongUnaryOperator position = tick -> 10 * tick;

  private RoomType range(Duration limit) {
    return kind(room -> {
          List<Shot> shots = new ArrayList<>();
          Function<Player, Shot> shoot =
              player ->
                  new Shot(room.seenBy(player, Targets.class).targets().get("a"), room.tick());
          room.rewind(limit);
          room.state(
              () -> {
                long x = position.applyAsLong(room.tick());
                return new World(Map.of("a", new Target((double) x, x)), shots);
              });
          room.snapshots(
              ms(250),
              Shot[].class,
              () -> shots.toArray(Shot[]::new),
              saved -> shots.addAll(List.of(saved)));
          room.onInput(Void.class, (player, none) -> shots.add(shoot.apply(player)));
          room.answer(LOOK, Void.class, (player, none) -> shoot.apply(player));
        })
        .tickHertz(20);
  }

  private TestRoom join(long roundTripMillis) {
    TestClient ann = login("ann");
    if (roundTripMillis > 0) {
      ann.setNetwork(ms(roundTripMillis), ZERO, 0);
    }
    TestRoom room = ann.joinOrCreate("game");
    node.advance(seconds(3));
    return room;
  }

  private Shot shoot(TestRoom room, double seenTick) {
    long number = room.input(null, seenTick);
    for (int ticks = 0; ticks < 100 && room.lastInput() < number; ticks++) {
      node.advance(ms(50));
    }
    return room.state(World.class).shots().get((int) number - 1);
  }

  private static double ticksBack(Shot shot) {
    return shot.tick() - shot.seen().x() / 10;
  }

  @Test
  void aShotSeesTheViewBetweenTwoTicksWithOnlyItsPositionsBlended() {
    start(range(seconds(1)));
    TestRoom room = join(150);
    long tick = room.tick();

    assertThat(shoot(room, tick - 1.25).seen())
        .isEqualTo(new Target(10 * tick - 12.5, 10 * (tick - 2)));
  }

  @ParameterizedTest
  @CsvSource({"0, 6", "200, 10"})
  void aClientIsBelievedOnlyForItsRoundTripAndItsInterpolation(int roundTrip, double ticks) {
    start(range(seconds(2)));
    TestRoom room = join(roundTrip);

    assertThat(ticksBack(shoot(room, 0))).isCloseTo(ticks, within(0.1));
  }

  @ParameterizedTest
  @CsvSource({"10, 10, 15", "10, 1, 6", "0, 10, 6"})
  void inputsThatComeAllAtOnceAfterASilenceAreBelievedToBeLate(
      int silentTicks, int inputs, double ticks) {
    start(range(seconds(2)));
    TestRoom room = join(0);
    shoot(room, 0);
    node.advance(ms(50L * silentTicks));

    for (int input = 0; input < inputs; input++) {
      room.input(null, 0);
    }
    node.advance(ms(50));

    assertThat(ticksBack(room.state(World.class).shots().get(1))).isCloseTo(ticks, within(0.1));
  }

  @Test
  void noLagGoesPastTheGamesLimit() {
    start(range(ms(300)));
    TestRoom room = join(800);

    assertThat(ticksBack(shoot(room, (double) room.tick()))).isEqualTo(6);
  }

  @Test
  void aClientSeesNeitherTheFutureNorFurtherBackThanItHasAlready() {
    start(range(seconds(1)));
    TestRoom room = join(0);

    Shot ahead = shoot(room, 1e9);
    assertThat(ticksBack(ahead)).isEqualTo(1);
    assertThat(shoot(room, room.tick() - 4.0).seen()).isEqualTo(ahead.seen());
  }

  @Test
  void aPlayerWhoSendsNoInputsIsRewoundByTheirRoundTrip() {
    start(range(seconds(1)));

    assertThat(ticksBack(join(200).request(LOOK, null, Shot.class))).isCloseTo(4, within(0.1));
  }

  @Test
  void aTargetThatStoodStillDoesNotDriftTowardsItsNextPlace() {
    position = tick -> tick < 64 ? 0 : 100;
    start(range(seconds(1)));
    TestRoom room = join(0);
    node.advance(ms(150));
    assertThat(room.tick()).isEqualTo(64);

    assertThat(shoot(room, 62).seen().x()).isZero();
    assertThat(shoot(room, 63.5).seen().x()).isEqualTo(50);
  }

  @Test
  void eachPlayerSeesTheirOwnViewAndANewcomerThePresentOne() {
    start(
        RoomType.of(
                "game",
                room -> {
                  room.rewind(seconds(1), "at");
                  room.stateFor(player -> new TreeMap<>(Map.of("at", room.tick(), "of", player)));
                  room.onInput(
                      Void.class,
                      (player, none) -> seen.add(room.seenBy(player, JsonNode.class).toString()));
                  return new Room() {
                    @Override
                    public void onJoin(Player player) {
                      seen.add(
                          room.seenBy(player, JsonNode.class).path("at").asLong() - room.tick());
                    }
                  };
                })
            .tickHertz(20));
    TestClient bob = login("bob");
    TestRoom room = bob.join(join(0).id());
    node.advance(seconds(1));
    long tick = room.tick();

    room.input(null, tick - 2.25);
    node.advance(ms(50));

    assertThat(seen)
        .containsExactly(
            0L, 0L, "{\"at\":%d,\"of\":\"%s\"}".formatted(tick - 2, bob.player().id()));
  }

  @Test
  void shotsSurviveACrashAndReplayFromEverySnapshot() {
    builder.network(ms(150), ms(30), 0.1);
    start(range(seconds(1)));
    TestClient ann = login("ann");
    TestRoom room = ann.joinOrCreate("game");
    for (int tick = 0; tick < 60; tick++) {
      node.advance(ms(50));
      room.input(null, Math.max(0, room.tick() - 1.5));
    }
    List<Shot> before = room.state(World.class).shots();

    node.crash();
    ann.resume();
    node.advance(seconds(3));

    assertThat(room.state(World.class).shots()).hasSize(60).startsWith(before.toArray(Shot[]::new));
    assertThat(before.subList(10, before.size()))
        .allSatisfy(shot -> assertThat(ticksBack(shot)).isBetween(4.0, 12.0));
    room.leave();
    node.advance(seconds(60));
    assertThat(node.records()).hasSize(1).allSatisfy(node::verify);
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 2001})
  void aLimitMustBeOverZeroAndUpToTwoSeconds(long millis) {
    builder.set("debug", "true");
    start(range(ms(millis)));

    assertThat(login("ann").request(ROOMS, CREATE, Map.of("kind", "game")).toString())
        .contains("a room can rewind for over 0 and up to 2 s");
  }
}
