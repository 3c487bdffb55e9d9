package dev.tactus.system;

import static dev.tactus.system.RaceFixture.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Int32Value;
import dev.tactus.client.Client;
import dev.tactus.client.Codec;
import dev.tactus.client.Interpolation;
import dev.tactus.client.Join;
import dev.tactus.client.Options;
import dev.tactus.client.Prediction;
import dev.tactus.client.Predictor;
import dev.tactus.client.Room;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The Java client plays the manual's game of tag on a real node. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PredictedGameTest {
  private static final String CONF =
      """
      listeners:
        json: {port: 0}
        protobuf: {port: 0, codec: protobuf}
        udp: {port: 0, transport: udp}
      """;
  private static final String SUMS =
      """
      import com.google.protobuf.Int32Value;
      import dev.tactus.api.*;
      import dev.tactus.api.room.*;
      import java.util.*;

      @org.pf4j.Extension
      public final class Sums implements RoomProvider {
        public List<RoomType> rooms(PluginContext plugin) {
          return List.of(RoomType.of("sum", room -> {
            int[] sum = {0};
            room.state(() -> Map.of("x", sum[0]));
            room.onInput(Int32Value.class, (player, add) -> sum[0] += add.getValue());
            return new Room() {};
          }).tickHertz(60));
        }
      }
      """;

  record Spot(double x, double y) {}

  record Input(int x, int y, Spot shot) {}

  record View(Map<String, Spot> runners, Map<String, Integer> hits) {}

  @AutoClose private ServerProcess server;

  @BeforeAll
  void start(@TempDir Path folder) throws IOException {
    server = new ServerProcess(folder).conf(CONF);
    PluginJars.plugin("tag")
        .source(ManualExamplesTest.sourceOf("prediction.md", "Tag"))
        .source(SUMS)
        .writeTo(server.dropIn());
    server.start();
  }

  private Client player(Codec codec, boolean datagrams) {
    Client client =
        new Client(
            "tcp://127.0.0.1:" + server.port(codec == Codec.JSON ? "json" : "protobuf"),
            new Options()
                .codec(codec)
                .datagrams(datagrams)
                .requestTimeout(TactusCommand.PATIENCE)
                .silenceTimeout(TactusCommand.PATIENCE));
    client.login().join();
    eventually(() -> assertThat(client.transport()).isEqualTo(datagrams ? "udp" : "tcp"));
    return client;
  }

  private static Prediction<Spot> predict(Client client, Room room, Supplier<Input> controls) {
    return room.predict(
        new Predictor<>(Spot.class, Input.class)
            .input(controls)
            .select(state -> state.as(View.class).runners().get(client.player()))
            .step((at, input) -> new Spot(at.x() + 8 * input.x(), at.y() + 8 * input.y())));
  }

  @ParameterizedTest
  @CsvSource({"JSON,false", "PROTOBUF,true"})
  void aRunnerIsNeverCorrectedAndIsHitWhereItIsDrawn(Codec codec, boolean datagrams) {
    try (Client ann = player(codec, datagrams);
        Client bob = player(codec, datagrams)) {
      Room hers = ann.create("tag", new Join()).join();
      Room his = bob.join(hers.id()).join();
      Prediction<Spot> runner = predict(ann, hers, () -> new Input(1, 1, null));
      List<Double> corrections = new CopyOnWriteArrayList<>();
      hers.onState((state, tick) -> corrections.add(runner.correction()));
      Interpolation<View> world = his.interpolate(View.class);
      eventually(() -> assertThat(corrections).hasSizeGreaterThan(10));
      eventually(() -> assertThat(world.value()).isNotNull());

      // She is over 10 away from there a tick later, so only a rewind hits her.
      predict(bob, his, () -> new Input(0, 0, world.value().runners().get(ann.player())));
      eventually(
          () -> assertThat(his.state().as(View.class).hits().get(bob.player())).isGreaterThan(10));
      assertThat(corrections).containsOnly(0.0);
    }
  }

  @ParameterizedTest
  @CsvSource({"JSON,true", "PROTOBUF,false", "PROTOBUF,true"})
  void generatedMessagesAreInputsOnBothCodecs(Codec codec, boolean datagrams) {
    try (Client client = player(codec, datagrams)) {
      Room room = client.create("sum", new Join()).join();
      AtomicInteger next = new AtomicInteger();
      Prediction<Spot> sum =
          room.predict(
              new Predictor<>(Spot.class, Int32Value.class)
                  .input(() -> next.get() <= 10 ? Int32Value.of(next.getAndIncrement()) : null)
                  .select(state -> state.as(Spot.class))
                  .step((at, add) -> new Spot(at.x() + add.getValue(), 0)));

      eventually(() -> assertThat(room.state().as(Spot.class).x()).isEqualTo(55));
      eventually(() -> assertThat(sum.value()).isEqualTo(new Spot(55, 0)));
    }
  }

  @Test
  void aRefusedInputIsToldAndTheNextIsApplied() {
    try (Client client = player(Codec.JSON, false)) {
      List<String> errors = new CopyOnWriteArrayList<>();
      client.onError(error -> errors.add(error.code() + " " + error.reason()));
      Room room = client.create("tag", new Join()).join();
      room.sendInput(Map.of("x", "left"));
      room.sendInput(new Input(-1, 0, null));

      eventually(() -> assertThat(room.pendingInputs()).isZero());
      assertThat(room.state().as(View.class).runners()).containsValue(new Spot(192, 150));
      assertThat(errors).containsExactly("400 bad_data");
    }
  }
}
