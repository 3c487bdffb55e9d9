package dev.tactus.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.tactus.client.Client;
import dev.tactus.client.Data;
import dev.tactus.client.Join;
import dev.tactus.client.Listing;
import dev.tactus.client.Room;
import dev.tactus.client.Status;
import dev.tactus.codec.protobuf.Envelope;
import dev.tactus.system.race.RaceMessages.Moved;
import dev.tactus.system.race.RaceMessages.Step;
import dev.tactus.system.race.RaceMessages.Track;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The Java client plays on a real node, with each codec and transport. */
class BothCodecsTest extends RaceFixture {
  private static Step step(int metres) {
    return Step.newBuilder().setMetres(metres).build();
  }

  @Test
  void allWaysShareARoomOfGeneratedMessages() {
    List<Client> runners = Stream.of(Way.values()).map(this::player).toList();
    Join options = new Join().options(step(400));
    List<Room> seats =
        runners.stream().map(runner -> runner.joinOrCreate("generated", options).join()).toList();
    List<Moved> moves = new ArrayList<>();
    Track.Builder track = Track.newBuilder();
    for (int i = 0; i < seats.size(); i++) {
      String runner = runners.get(i).player();
      moves.add(Moved.newBuilder().setRunnerId(runner).setTotalMetres(i).build());
      track.putMetresByRunner(runner, i);
      assertThat(seats.get(i).request(STEP, step(i)).join().as(Moved.class))
          .isEqualTo(moves.get(i));
    }
    for (Room seat : seats) {
      List<Moved> heard = pushes(seat, MOVED, Moved.class);
      eventually(() -> assertThat(heard).isEqualTo(moves));
      eventually(() -> assertThat(seat.state().as(Track.class)).isEqualTo(track.build()));
    }
  }

  @ParameterizedTest
  @EnumSource
  void aGameOfPlainRecordsIsPlayedToItsEnd(Way way) {
    Client ann = player(way);
    Client watcher = player(Way.WS_JSON);
    Room room = ann.create("plain", new Join()).join();
    List<String> greetings = pushes(room, GREETING, String.class);
    Room watched = watcher.join(room.id(), new Join().spectate()).join();
    assertThat(ann.list("plain").join())
        .contains(new Listing(room.id(), "plain", 1, 16, false, Data.json(new byte[0])));

    assertThat(room.send(STEP, new PlainStep(3))).isTrue();
    assertThat(room.request(STEP, new PlainStep(4)).join().as(PlainMoved.class))
        .isEqualTo(new PlainMoved(ann.player(), 7));
    assertThat(failureOf(room.request(STEP, new PlainStep(-1)))).startsWith("422 backwards");
    PlainTrack track = new PlainTrack(Map.of(ann.player(), 7L));
    eventually(() -> assertThat(room.state().as(PlainTrack.class)).isEqualTo(track));
    eventually(() -> assertThat(watched.state().as(PlainTrack.class)).isEqualTo(track));

    CompletableFuture<Room.Closed> closed = new CompletableFuture<>();
    room.onClosed(closed::complete);
    room.send(FINISH, null);
    assertThat(closed.join().outcome().as(PlainTrack.class)).isEqualTo(track);
    assertThat(greetings).containsExactly("welcome");
    assertThat(ann.rooms()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void aServiceTakesAnswersAndPushesGeneratedMessages(Way way) {
    Client client = client(way);
    assertThat(client.request(7, 1, step(5)).join().as(Step.class)).isEqualTo(step(5));
    assertThat(client.request(7, 1, null).join().as(Step.class)).isEqualTo(step(0));
    Data json = Data.json("{\"metres\":6}".getBytes(UTF_8));
    assertThat(client.request(7, 1, json).join().as(Step.class)).isEqualTo(step(6));
    assertThat(failureOf(client.request(7, 3, step(7)))).startsWith("401");

    client.login().join();
    CompletableFuture<Data> push = new CompletableFuture<>();
    client.onPush(7, 9, push::complete);
    assertThat(client.request(7, 3, step(7)).join().isAbsent()).isTrue();
    assertThat(push.join().as(Step.class)).isEqualTo(step(7));
    eventually(() -> assertThat(client.roundTrip()).isPositive());
  }

  @ParameterizedTest
  @EnumSource
  void longMessagesInABurstArriveWhole(Way way) {
    Client client = client(way);
    String text = "é😀\"".repeat(4000);
    List<CompletableFuture<Data>> replies =
        IntStream.range(0, 50).mapToObj(i -> client.request(7, 2, i + text)).toList();
    for (int i = 0; i < replies.size(); i++) {
      assertThat(replies.get(i).join().as(String.class)).isEqualTo(i + text);
    }
  }

  @Test
  void awkwardValuesStopNobody() {
    assertAwkwardValuesStopNobody(player(Way.PACK_PROTOBUF), player(Way.WS_JSON));
  }

  @Test
  void dataThatDoesNotFitGets400() {
    Client client = player(Way.PACK_PROTOBUF);
    Room generated = client.create("generated", new Join()).join();
    Room plain = client.create("plain", new Join()).join();
    Data damaged = Data.protobuf(new byte[] {8});
    Step endless = Step.newBuilder().setEffort(Double.NaN).build();
    assertThat(
            List.of(
                client.request(7, 1, damaged),
                client.request(7, 1, endless),
                client.request(7, 1, Map.of("effort", "Infinity")),
                client.request(7, 2, step(1)),
                generated.request(STEP, damaged),
                generated.request(STEP, endless),
                plain.request(STEP, step(1)),
                plain.request(STEP, Map.of("metres", "far"))))
        .allSatisfy(request -> assertThat(failureOf(request)).startsWith("400 bad_data"));
    Data whole = Data.protobuf(step(2).toByteArray());
    assertThat(generated.request(STEP, whole).join().as(Moved.class).getTotalMetres()).isEqualTo(2);
  }

  /** As a client in another language would, with nothing but the published schema. */
  @Test
  void damagedBodiesGet400AndTheConnectionStays() throws IOException {
    Envelope request =
        Envelope.newBuilder()
            .setType(7)
            .setAction(1)
            .setIndex(5)
            .setProto(step(300).toByteString())
            .build();
    try (Socket socket = Wire.connect(port(Way.BE16_PROTOBUF))) {
      String guest = "{\"method\":\"guest\",\"device\":\"a device that makes errors\"}";
      Envelope.Builder login = Envelope.newBuilder().setType(1001).setAction(2).setIndex(1);
      exchange(socket, login.setJson(ByteString.copyFromUtf8(guest)).build().toByteArray());
      Random random = new Random(1);
      for (int i = 0; i < 300; i++) {
        byte[] whole = request.toByteArray();
        whole[whole.length - 1] |= (byte) 0x80; // The message's last number never ends.
        whole[whole.length - 2] = (byte) (random.nextInt(128) | 0x80);
        byte[] damaged = Arrays.copyOf(whole, whole.length - random.nextInt(5));
        assertThat(exchange(socket, damaged).getCode()).isEqualTo(400);
      }
      assertThat(exchange(socket, "{\"type\":7,\"action\":1}".getBytes(UTF_8)).getMsg())
          .contains("takes a tactus.Envelope");
      assertThat(exchange(socket, request.toByteArray()))
          .isEqualTo(request.toBuilder().setCode(200).build());
    }
  }

  private static Envelope exchange(Socket socket, byte[] body) throws IOException {
    ByteArrayOutputStream frame = new ByteArrayOutputStream();
    new DataOutputStream(frame).writeShort(body.length);
    frame.write(body);
    frame.writeTo(socket.getOutputStream());
    DataInputStream input = new DataInputStream(socket.getInputStream());
    return Envelope.parseFrom(input.readNBytes(input.readUnsignedShort()));
  }

  @Test
  void theWrongCodecIsNamed() {
    assertThat(failureOf(client(Way.BE16_JSON, port(Way.BE16_PROTOBUF)).login()))
        .contains("no JSON envelope");
    assertThat(failureOf(client(Way.WS_PROTOBUF, port(Way.WS_JSON)).login()))
        .contains("no PROTOBUF envelope");
  }

  @Test
  void aPrivateRoomAdmitsItsCode() {
    Room room = player(Way.WS_PROTOBUF).create("plain", new Join().privately()).join();
    Client bob = player(Way.PACK_JSON);
    assertThat(failureOf(bob.join(room.id()))).startsWith("40");
    Room same = bob.join(null, new Join().code(room.code())).join();
    assertThat(same.id()).isEqualTo(room.id());
    same.leave().join();
    assertThat(bob.rooms()).isEmpty();
  }

  @Test
  void aSecondLoginTakesTheSeatAndTheFirstClientCloses() {
    Map<String, String> device = Map.of("method", "guest", "device", "one device, two clients");
    Client first = client(Way.PACK_PROTOBUF);
    CompletableFuture<String> kicked = new CompletableFuture<>();
    first.onKicked(kicked::complete);
    first.login(device).join();
    String room = first.create("plain", new Join()).join().id();
    Client second = client(Way.WS_JSON);
    second.login(device).join();
    assertThat(second.rooms()).containsOnlyKeys(room);
    assertThat(kicked.join()).isEqualTo("replaced");
    eventually(() -> assertThat(first.status()).isEqualTo(Status.CLOSED));
  }

  @ParameterizedTest
  @EnumSource(names = {"PACK_PROTOBUF", "WS_JSON"})
  void connectionsTakeNoThreadsOfTheirOwn(Way way) {
    int port = port(way);
    int before = ManagementFactory.getThreadMXBean().getThreadCount();
    IntStream.range(0, 300)
        .mapToObj(i -> client(way, port).request(7, 1, step(i)))
        .toList()
        .forEach(CompletableFuture::join);
    int pools = 10 + 4 * Runtime.getRuntime().availableProcessors();
    assertThat(ManagementFactory.getThreadMXBean().getThreadCount() - before).isLessThan(pools);
  }
}
