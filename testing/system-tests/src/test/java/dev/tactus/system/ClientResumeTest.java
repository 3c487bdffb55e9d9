package dev.tactus.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.client.Client;
import dev.tactus.client.Data;
import dev.tactus.client.Join;
import dev.tactus.client.Room;
import dev.tactus.client.Status;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The Java client comes back through a network that fails. */
class ClientResumeTest extends RaceFixture {
  @ParameterizedTest
  @EnumSource
  void aCutLosesNoPushAndAppliesAKeyedRequestOnce(Way way) throws IOException {
    try (Relay relay = new Relay(port(way))) {
      Client ann = client(way, relay.port());
      ann.login().join();
      Room room = ann.create("plain", new Join()).join();
      List<PlainMoved> annHeard = pushes(room, MOVED, PlainMoved.class);
      Client bob = player(Way.PACK_JSON);
      Room bobs = bob.join(room.id()).join();
      List<PlainMoved> bobHeard = pushes(bobs, MOVED, PlainMoved.class);
      room.request(STEP, new PlainStep(1)).join();

      relay.loseReplies();
      CompletableFuture<Data> keyed = room.request(STEP, new PlainStep(10), "once");
      CompletableFuture<Data> unkeyed = room.request(STEP, new PlainStep(100));
      eventually(() -> assertThat(bobHeard).hasSize(3));
      relay.cut();
      assertThat(failureOf(unkeyed)).startsWith("503 disconnected");
      assertThat(ann.status()).isEqualTo(Status.RECONNECTING);
      bobs.request(STEP, new PlainStep(5)).join();
      relay.mend(port(way));

      assertThat(keyed.join().as(PlainMoved.class).totalMetres()).isEqualTo(11);
      bobs.request(STEP, new PlainStep(5)).join();
      PlainTrack track = new PlainTrack(Map.of(ann.player(), 111L, bob.player(), 10L));
      eventually(() -> assertThat(room.state().as(PlainTrack.class)).isEqualTo(track));
      eventually(() -> assertThat(annHeard).hasSize(5).isEqualTo(bobHeard));
      assertThat(ann.rooms()).isEqualTo(Map.of(room.id(), room));
      assertThat(relay.hasCarriedJsonState()).isFalse();
    }
  }

  @Test
  void tooManyMissedPushesBringAResyncAndWholeState() throws IOException {
    Way way = Way.BE16_PROTOBUF;
    try (Relay relay = new Relay(port(way))) {
      Client ann = client(way, relay.port());
      CompletableFuture<Void> resynced = new CompletableFuture<>();
      ann.onResync(() -> resynced.complete(null));
      ann.login().join();
      Room room = ann.create("plain", new Join()).join();
      List<PlainMoved> heard = pushes(room, MOVED, PlainMoved.class);
      Client bob = player(Way.WS_JSON);
      Room bobs = bob.join(room.id()).join();

      relay.cut();
      for (int i = 0; i < 17; i++) {
        bobs.request(STEP, new PlainStep(1)).join();
      }
      relay.mend(port(way));
      resynced.join();

      PlainTrack track = new PlainTrack(Map.of(bob.player(), 17L));
      eventually(() -> assertThat(room.state().as(PlainTrack.class)).isEqualTo(track));
      bobs.request(STEP, new PlainStep(1)).join();
      eventually(() -> assertThat(heard).containsExactly(new PlainMoved(bob.player(), 18)));
    }
  }

  @Test
  void afterItsSessionHasEndedTheClientLogsInAgain() throws IOException {
    Map<String, String> device = Map.of("method", "guest", "device", "a device that comes back");
    Way way = Way.WS_PROTOBUF;
    try (Relay relay = new Relay(port(way))) {
      Client ann = client(way, relay.port());
      String player = ann.login(device).join();
      CompletableFuture<Room.Closed> closed = new CompletableFuture<>();
      ann.create("plain", new Join()).join().onClosed(closed::complete);
      relay.cut();
      Client elsewhere = client(way);
      elsewhere.login(device).join();
      elsewhere.logout().join();
      relay.mend(port(way));

      assertThat(closed.join().reason()).isEqualTo("seat_lost");
      assertThat(
              ann.create("plain", new Join())
                  .join()
                  .request(STEP, null)
                  .join()
                  .as(PlainMoved.class))
          .isEqualTo(new PlainMoved(player, 0));
    }
  }

  @Test
  void aRequestWaitsOutARestartOfTheNode() throws IOException {
    Way way = Way.PACK_PROTOBUF;
    try (Relay relay = new Relay(port(way))) {
      Client ann = client(way, relay.port());
      String player = ann.login().join();
      relay.cut();
      server.kill();
      eventually(() -> assertThat(ann.status()).isEqualTo(Status.RECONNECTING));
      CompletableFuture<Room> room = ann.create("plain", new Join());
      server.start();
      relay.mend(port(way));
      assertThat(room.join().request(STEP, new PlainStep(2)).join().as(PlainMoved.class))
          .isEqualTo(new PlainMoved(player, 2));
    }
  }
}
