package dev.tactus.client;

import static dev.tactus.client.ScriptedServer.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.client.RoomModel.Ship;
import dev.tactus.client.RoomModel.Steer;
import dev.tactus.client.RoomModel.World;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InterpolationTest {
  /** The other ship moves this far in a frame. */
  private static final double STEP = 0.2;

  private RoomModel model;
  private Interpolation<World> world;

  private void watch(RoomModel chosen) {
    model = chosen;
    world = model.room.interpolate(World.class);
    model.run(1000);
  }

  /** The other ship's move at each frame. It never goes back. */
  private List<Double> draw(int millis) {
    List<Double> steps = model.steps(millis, () -> world.value().other().x());
    assertThat(steps).allMatch(step -> step >= 0);
    return steps;
  }

  private static Predicate<Double> near(double usual) {
    return step -> Math.abs(step - usual) <= 0.101 * usual;
  }

  @ParameterizedTest
  @CsvSource({"1,60,30", "2,60,30", "3,35,80"})
  void theClockMovesEvenlyThroughJitterLossAndReordering(int seed, int latency, int jitter) {
    watch(new RoomModel(seed));
    model.latency = latency;
    model.jitter = jitter;
    assertThat(draw(30_000)).filteredOn(near(STEP)).hasSizeGreaterThan(2880);
  }

  @Test
  void theDelayFollowsTheJitterUpToWhatTheServerBelieves() {
    watch(new RoomModel(1).perfect());
    assertThat(world.delay()).hasMillis(75);
    model.jitter = 45;
    draw(5000);
    assertThat(draw(5000)).allMatch(near(STEP));
    assertThat(world.delay()).isGreaterThan(Duration.ofMillis(105));
    model.jitter = 400;
    draw(5000);
    assertThat(world.delay()).hasMillis(200);
    model.jitter = 0;
    draw(8000);
    assertThat(world.delay()).hasMillis(75);
  }

  @Test
  void theClockSpansTheTicksBetweenSyncs() {
    watch(new RoomModel(1, 60, 6, false).perfect());
    assertThat(draw(3000)).allMatch(near(3 * STEP));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"stall", "longer trip", "no news", "no frames", "pause", "move", "freeze"})
  void theClockRecovers(String trouble) {
    watch(new RoomModel(1).perfect());
    draw(5000);
    switch (trouble) {
      case "stall" -> model.stall(2000);
      case "longer trip" -> model.latency += 400;
      case "no news" -> model.isIdle = true;
      case "no frames" -> model.run(60_000);
      case "pause" -> model.pause(true);
      default -> model.isRunning = false;
    }
    draw(2000);
    model.isIdle = false;
    model.pause(false);
    if (trouble.equals("move")) {
      model.sendWhole();
    }
    draw(2500);
    assertThat(draw(2000)).allMatch(near(STEP));
    assertThat(model.room.tick() - world.tick()).isStrictlyBetween(0.0, 2.0);
  }

  @Test
  void theClockFollowsAPlaybacksSpeedPauseAndSeeks() {
    watch(new RoomModel(1, 20, 1, true).perfect());
    for (double speed : List.of(4.0, 0.2, 1.0)) {
      play(speed, false);
      draw(4000);
      assertThat(draw(1000)).allMatch(near(STEP * speed));
    }
    play(1, true);
    for (long tick : List.of(3L, 9000L)) {
      model.run(500);
      double before = world.tick();
      model.tick = tick;
      model.sendWhole();
      assertThat(model.run(500, world::tick).stream().distinct())
          .containsExactly(before, (double) tick);
    }
  }

  private void play(double speed, boolean isPaused) {
    model.period = 1000 / (speed * model.room.tickHertz());
    model.isRunning = !isPaused;
    model.room.moveTo(new Room.Position(Duration.ZERO, Duration.ZERO, speed, isPaused, null));
  }

  @Test
  void onlySoManyStatesAreKept() {
    watch(new RoomModel(1, 1000, 1, true).perfect());
    play(10, false);
    model.jitter = 90;
    model.hasDatagrams = false;
    assertThat(Collections.max(model.run(1500, () -> model.room.tick() - world.tick())))
        .isEqualTo(255);
  }

  @Test
  void anInputNamesTheTickThatWasDrawnOrElseTheLastStates() {
    watch(new RoomModel(1));
    Prediction<Ship> mine =
        model.room.predict(
            new Predictor<>(Ship.class, Steer.class)
                .input(() -> new Steer(0, world.value().other().x()))
                .select(state -> null)
                .step(Ship::moved));
    model.run(5000);
    assertThat(model.applied)
        .anyMatch(input -> input.seen() % 1 != 0)
        .allMatch(input -> Math.abs(input.note() - input.seen()) < 1 / 256.0);

    mine.stop();
    model.run(1000);
    double tick = (double) model.room.tick();
    model.room.sendInput(null);
    model.run(2000);
    assertThat(model.applied.get(model.applied.size() - 1).seen()).isEqualTo(tick);
  }

  @Test
  void numbersBlendUnderTheirNamesBetweenMembersWithTheSameKeyIdOrIndex() {
    Blender blender = new Blender(new Blending().blended("x", "at").angles("turn").fullTurn(360));
    JsonNode earlier =
        json(
            """
            {'hp':10, 'at':[0,{'deep':10}], 'turn':350, 'map':{'ann':{'x':0},'gone':{'x':5}},
             'list':[{'id':1,'x':0},null,{'id':2,'x':100},{'id':3,'x':7}],
             'same':[{'x':0}], 'grown':[{'x':0}], 'x':1}""");
    JsonNode later =
        json(
            """
            {'hp':20, 'at':[4,{'deep':30}], 'turn':30, 'map':{'ann':{'x':4},'come':{'x':9}},
             'list':[{'id':2,'x':200},{'id':1,'x':8}],
             'same':[{'x':4}], 'grown':[{'x':4},{'x':8}], 'x':'text'}""");
    assertThat(blender.between(earlier, later, 0.25))
        .isEqualTo(
            json(
                """
                {'hp':10, 'at':[1.0,{'deep':15.0}], 'turn':360.0, 'map':{'ann':{'x':1.0},'gone':{'x':5}},
                 'list':[{'id':1,'x':2.0},null,{'id':2,'x':125.0},{'id':3,'x':7}],
                 'same':[{'x':1.0}], 'grown':[{'x':0}], 'x':1}"""));
  }
}
