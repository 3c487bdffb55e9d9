package dev.tactus.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Int32Value;
import dev.tactus.client.RoomModel.Ship;
import dev.tactus.client.RoomModel.Steer;
import dev.tactus.client.RoomModel.World;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Inputs and prediction, by default on 150 ms of round trip with jitter and 10% loss. */
class PredictionTest {
  private static final class MutableShip {
    int x;
  }

  private RoomModel model = new RoomModel(1);
  private int sampled;
  private double thrust = 1;
  private String broken = "";

  /** A ship that flies right. Each input has its count as its note. */
  private Predictor<Ship, Steer> rules() {
    return new Predictor<>(Ship.class, Steer.class)
        .input(() -> unlessBroken("input", new Steer(thrust, ++sampled)))
        .select(state -> unlessBroken("select", state.as(World.class).me()))
        .step((ship, steer) -> unlessBroken("step", ship.moved(steer)));
  }

  private <T> T unlessBroken(String function, T result) {
    if (broken.equals(function)) {
      throw new IllegalStateException("a bug");
    }
    return result;
  }

  private Prediction<Ship> fly() {
    return model.room.predict(rules());
  }

  private void assertEachInputOnce() {
    assertThat(model.applied.stream().map(input -> (int) input.note()))
        .isNotEmpty()
        .isEqualTo(IntStream.rangeClosed(1, model.applied.size()).boxed().toList());
  }

  private double knownX() {
    return model.room.state().as(World.class).me().x();
  }

  @ParameterizedTest
  @CsvSource({"1,60,30,true", "2,60,30,true", "3,35,80,true", "4,60,30,false", "5,35,80,false"})
  void aStepThatAgreesIsNeverCorrected(int seed, int latency, int jitter, boolean hasDatagrams) {
    model = new RoomModel(seed);
    model.latency = latency;
    model.jitter = jitter;
    model.hasDatagrams = hasDatagrams;
    Prediction<Ship> mine = fly();
    model.run(2000);

    assertThat(model.run(15_000, mine::correction)).containsOnly(0.0);
    assertThat(model.steps(15_000, () -> mine.value().x())).allMatch(x -> x >= 0 && x < 0.25);
    assertThat((double) model.applied.size()).isGreaterThan(0.9 * model.tick);
    assertEachInputOnce();
  }

  @Test
  void aStepThatDisagreesConvergesWithNoJump() {
    Prediction<Ship> mine =
        model.room.predict(rules().step((ship, steer) -> new Ship(ship.x() + 1.5 * steer.x(), 0)));
    model.run(1000);
    assertThat(model.run(1000, mine::correction)).contains(0.5);
    assertThat(model.steps(3000, () -> mine.value().x())).allMatch(x -> Math.abs(x) < 0.5);
    thrust = 0;
    assertThat(model.steps(3000, () -> mine.value().x())).allMatch(x -> Math.abs(x) < 0.5);
    assertThat(mine.value()).isEqualTo(model.ship);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void aLongStallStopsTheInputsAndItsBacklogDrainsWithNoFreeze(int seed) {
    model = new RoomModel(seed);
    Prediction<Ship> mine = fly();
    model.run(5000);
    model.stall(3000);
    assertThat(model.run(3000, model.room::pendingInputs)).allMatch(pending -> pending <= 15);
    model.run(1000);
    assertThat(model.waiting).hasSizeGreaterThan(4);

    assertThat(model.steps(2000, () -> mine.value().x())).allMatch(x -> x > 0.09);
    assertThat(model.waiting).hasSizeLessThan(4);
    assertEachInputOnce();
  }

  @Test
  void theBufferThatAStallingConnectionNeededIsGivenUpOnceDatagramsFlow() {
    model.perfect();
    model.hasDatagrams = false;
    fly();
    for (int second = 0; second < 6; second++) {
      model.stall(500);
      model.run(1000);
    }
    assertThat(model.waiting).hasSizeGreaterThan(6);

    model.hasDatagrams = true;
    model.run(1500);
    assertThat(model.waiting).hasSizeLessThan(3);
  }

  @Test
  void theRoomsBufferGrowsWithTheJitterAndShrinksAgain() {
    model.perfect();
    fly();
    assertThat(meanDepthAt(0)).isLessThanOrEqualTo(1);
    assertThat(meanDepthAt(300)).isGreaterThan(1.2);
    assertThat(meanDepthAt(0)).isLessThanOrEqualTo(1.1);
  }

  private double meanDepthAt(int jitter) {
    model.jitter = jitter;
    model.run(6000);
    long missed = model.tick - model.applied.size();
    List<Double> depths = model.run(10_000, model.waiting::size);
    assertThat(model.tick - model.applied.size() - missed).isLessThan(8);
    return depths.stream().mapToDouble(depth -> depth).average().orElseThrow();
  }

  @Test
  void aFastRoomGetsItsInputsInFewMessages() {
    model = new RoomModel(1, 250, 10, false);
    fly();
    model.run(5000);
    assertThat((double) model.applied.size()).isGreaterThan(0.85 * model.tick);
    assertThat(model.sent).hasSizeLessThan(350);
    assertEachInputOnce();
  }

  @Test
  void numbersGoOnFromTheRoomsAsAfterAReload() {
    model.perfect().applied.addAll(Collections.nCopies(500, null));
    assertThat(model.room.sendInput(new Steer(7, 0))).isTrue();
    model.run(1000);
    assertThat(knownX()).isEqualTo(7);
    assertThat(model.room.pendingInputs()).isZero();

    model.applied.addAll(Collections.nCopies(99, null));
    model.run(200);
    model.room.sendInput(null);
    model.run(200);
    assertThat(model.sent).map(RoomModel.Message::first).containsExactly(501L, 601L);
  }

  private List<String> messagesOf(Object... inputs) {
    model.perfect().run(200);
    for (Object input : inputs) {
      model.room.sendInput(input);
      model.run(0);
    }
    return model.sent.stream()
        .map(
            one ->
                (one.inPacket() ? "packet " : "")
                    + one.type()
                    + ":"
                    + one.first()
                    + "+"
                    + one.count())
        .toList();
  }

  @Test
  void aPacketRepeatsThoseThatArePendingAndTheConnectionDoesNot() {
    String big = "x".repeat(510);
    assertThat(messagesOf(1, big, big, big, 1))
        .containsExactly("packet 4:1+1", "packet 4:1+2", "packet 4:1+3", "4:1+4", "4:5+1");
  }

  @Test
  void generatedMessagesGoAsProtobufAndNeverShareAMessageWithJson() {
    model.codec = Codec.PROTOBUF;
    assertThat(messagesOf(Int32Value.of(7), Int32Value.of(0), Map.of("x", 1)))
        .containsExactly("packet 5:1+1", "packet 5:1+2", "5:1+2", "4:3+1");
    model.run(500);
    assertThat(model.applied.get(0).data().as(Int32Value.class).getValue()).isEqualTo(7);
  }

  @Test
  void aLoneInputThatIsLostIsSentAgainUntilItIsApplied() {
    model.perfect().run(200);
    model.stall(500);
    model.room.sendInput(new Steer(1, 0));
    model.run(5000);
    assertThat(model.ship.x()).isEqualTo(1);
    assertThat(model.sent).hasSize(3);
  }

  @Test
  void onlySoManyInputsMayBePendingAndEachIsSmall() {
    model.perfect();
    assertThatThrownBy(() -> model.room.sendInput("é".repeat(256))).hasMessageContaining("512");
    for (int count = 1; count <= 129; count++) {
      assertThat(model.room.sendInput(Map.of("a", "x".repeat(504)))).isEqualTo(count <= 128);
    }
    model.run(8000);
    assertThat(model.applied).hasSize(128);
    assertThat(model.sent).allMatch(message -> message.bytes() <= 16_384);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void noInputIsSampledOrLostWhilePausedOrOffline(boolean isPause) {
    BiConsumer<RoomModel, Boolean> set =
        isPause
            ? RoomModel::pause
            : (it, isLost) -> {
              it.isOnline = !isLost;
              it.sendWhole();
            };
    model.perfect().hasDatagrams = false;
    fly();
    model.run(2000);
    set.accept(model, true);
    List<Integer> before = List.of(sampled, model.sent.size());
    model.run(5000);
    assertThat(model.room.sendInput(null)).isFalse();
    assertThat(List.of(sampled, model.sent.size())).isEqualTo(before);

    set.accept(model, false);
    model.run(3000);
    assertEachInputOnce();
    assertThat(model.applied).hasSizeGreaterThan(90);
    assertThat(model.waiting).hasSizeLessThan(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"stop", "replace", "close"})
  void anEndedPredictionSendsNoMore(String how) {
    model.perfect();
    Prediction<Ship> mine = fly();
    model.run(1000);
    switch (how) {
      case "stop" -> mine.stop();
      case "replace" -> model.room.predict(rules().input(() -> null));
      default -> model.room.end(new Room.Closed("finished", Data.NONE, false));
    }
    int messages = model.sent.size();
    model.run(2000);
    assertThat(model.sent).hasSize(messages);
  }

  @Test
  void aStepMayChangeItsArgumentAndAWholeNumberStaysWhole() {
    Prediction<MutableShip> mine =
        model.room.predict(
            new Predictor<>(MutableShip.class, Steer.class)
                .input(() -> new Steer(10, 0))
                .select(state -> Data.ofTree(state.asTree().path("me")).as(MutableShip.class))
                .step(
                    (ship, steer) -> {
                      ship.x += (int) steer.x();
                      return ship;
                    }));
    model.run(1000);
    assertThat(model.run(3000, mine::correction)).containsOnly(0.0);
    assertThat(model.steps(1000, () -> mine.value().x)).allMatch(x -> x >= 1 && x <= 3);
  }

  @Test
  void aBareNumberIsSmoothed() {
    Prediction<Double> mine =
        model
            .perfect()
            .room
            .predict(
                new Predictor<>(Double.class, Steer.class)
                    .input(() -> new Steer(1, 0))
                    .select(state -> state.as(World.class).me().x())
                    .step((x, steer) -> x + steer.x()));
    model.run(1000);
    assertThat(model.steps(1000, mine::value)).allMatch(x -> x > 0.15 && x < 0.25);
  }

  @Test
  void inputsGoOnWhileSelectFindsNothing() {
    model.perfect().ship = null;
    Prediction<Ship> mine = fly();
    model.run(1000);
    assertThat(mine.value()).isNull();
    assertEachInputOnce();
    model.ship = new Ship(0, 400);
    model.run(120);
    assertThat(mine.value().y()).isEqualTo(400);
  }

  @ParameterizedTest
  @ValueSource(strings = {"input", "select", "step"})
  void aFunctionThatThrowsCostsOnlyItsOwnResult(String function) {
    broken = function;
    model.perfect();
    Prediction<Ship> mine = fly();
    model.run(900);
    assertThat(mine.latest()).isEqualTo(function.equals("select") ? null : new Ship(knownX(), 0));
    broken = "";
    model.run(1000);
    assertThat(mine.latest().x()).isGreaterThan(knownX());
  }

  @Test
  void whatIsMissingIsNamed() {
    assertThatThrownBy(() -> model.room.predict(new Predictor<>(Ship.class, Steer.class)))
        .hasMessage("a Predictor needs the function input");
    assertThatThrownBy(() -> new RoomModel(1, 0, 1, false).room.predict(rules()))
        .hasMessageContaining("\"game\" doesn't tick");
  }

  private List<Double> framesAfterPushTo(double y, UnaryOperator<Predictor<Ship, Steer>> options) {
    model = new RoomModel(1).perfect();
    Prediction<Ship> mine = model.room.predict(options.apply(rules()));
    model.run(1000);
    model.ship = new Ship(model.ship.x(), y);
    return model.run(2000, () -> mine.value().y()).stream().distinct().toList();
  }

  @Test
  void aSmallPushFadesInAndALargeOneSnaps() {
    assertThat(framesAfterPushTo(5, same -> same)).isSorted().hasSizeGreaterThan(20).endsWith(5.0);
    assertThat(framesAfterPushTo(50, same -> same)).containsExactly(0.0, 50.0);
    assertThat(framesAfterPushTo(50, rules -> rules.snap(60))).hasSizeGreaterThan(20);
    assertThat(framesAfterPushTo(5, rules -> rules.snap(4))).containsExactly(0.0, 5.0);
    assertThat(
            framesAfterPushTo(
                350, rules -> rules.blending(new Blending().angles("y").fullTurn(360))))
        .hasSizeGreaterThan(20)
        .allMatch(angle -> angle == 0 || (angle >= 350 && angle <= 360));
  }
}
