package dev.tactus.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tactus.client.Client;
import dev.tactus.client.Entities;
import dev.tactus.client.Join;
import dev.tactus.client.Options;
import dev.tactus.client.Room;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Both real clients get binary state from a real node, beside a client that asks for JSON. */
class BinaryStateTest extends RaceFixture {
  private static final int SHOW = 1;
  private static final int OFFER_PLAYBACK = 4;

  private StateWatchers watchers;
  private Client host;

  @BeforeEach
  void connect() throws IOException {
    watchers = new StateWatchers(port(Way.WS_JSON));
    host = connect(port(Way.WS_JSON), true);
  }

  private static Client connect(int port, boolean jsonState) {
    Options options = new Options().jsonState(jsonState).requestTimeout(TactusCommand.PATIENCE);
    Client client = new Client("ws://127.0.0.1:" + port + "/ws", options);
    client.login().join();
    return client;
  }

  @AfterEach
  void disconnect() throws IOException {
    host.close();
    watchers.close();
  }

  private Room mirror() {
    return host.create("mirror", new Join()).join();
  }

  @Test
  void aSeatAndASpectatorsPlaceAreKeptApartOverAResume() throws IOException {
    Room played = mirror();
    Room watched = mirror();
    watchers.join(played.id());
    watchers.spectate(watched.id());
    for (int round = 0; round < 3; round++) {
      played.request(SHOW, Map.of("played", round)).join();
      watched.request(SHOW, List.of("watched", round + 0.5)).join();
      watchers.relay.mend(port(Way.WS_JSON));
      watchers.await(played.id(), "/shown", "{\"played\":" + round + "}");
      watchers.await(watched.id(), "/shown", "[\"watched\"," + round + ".5]");
      if (round == 1) {
        watchers.relay.cut();
      }
    }
  }

  @Test
  void aSlowClientSkipsStatesAndThenCatchesUp() {
    Room room = mirror();
    watchers.join(room.id());
    watchers.await(room.id(), "/shown", 0);
    watchers.relay.stall();
    // Together these are far more than the sockets' buffers hold.
    for (int round = 0; round < 40; round++) {
      room.request(SHOW, round + "x".repeat(250_000)).join();
    }
    room.request(SHOW, 1).join();
    watchers.all.forEach(watcher -> watcher.statesHeard.set(0));
    watchers.relay.mend(port(Way.WS_JSON));

    watchers.await(room.id(), "/shown", 1);
    assertThat(watchers.all)
        .allSatisfy(watcher -> assertThat(watcher.statesHeard).hasValueLessThan(40));
    room.request(SHOW, 2).join();
    watchers.await(room.id(), "/shown", 2);
  }

  @Test
  void aPlaybackSeeksBothWaysAndPlaysOn() {
    Room match = mirror();
    for (int shown = 1; shown <= 25; shown++) {
      match.request(SHOW, shown).join();
    }
    match.send(FINISH, null);
    eventually(() -> assertThat(match.closed()).isNotNull());

    for (StateWatcher watcher : watchers.all) {
      String playback = pausedPlayback(watcher, match.id());
      watcher.request(1002, 6, Map.of("room", playback, "seek", 3_600_000));
      watchers.await(watcher, playback, "/shown", 25);
      watcher.request(1002, 6, Map.of("room", playback, "seek", 0));
      eventually(() -> assertThat(watcher.stateOf(playback).path("shown").asInt()).isLessThan(25));
      watcher.statesHeard.set(0);
      watcher.request(1002, 6, Map.of("room", playback, "paused", false));
      watchers.await(watcher, playback, "/shown", 25);
      assertThat(watcher.statesHeard).hasValueGreaterThan(1);
    }
  }

  /** On a busy machine so short a playback may end before it is paused, so this tries again. */
  private static String pausedPlayback(StateWatcher viewer, String match) {
    return await()
        .atMost(TactusCommand.PATIENCE)
        .ignoreExceptions()
        .until(
            () -> {
              String playback = viewer.request(7, OFFER_PLAYBACK, match).asText();
              viewer.join(playback, false);
              viewer.request(1002, 6, Map.of("room", playback, "paused", true, "stay", true));
              return playback;
            },
            playback -> true);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void entitiesAreHeardAlikeInBothFormsAndOnlyIfAResumeChangesThem(boolean jsonState)
      throws IOException {
    Room room = mirror();
    room.request(SHOW, Map.of("a", 1, "b", 2, "c", 3)).join();
    List<String> heard = new CopyOnWriteArrayList<>();
    try (Relay relay = new Relay(port(Way.WS_JSON));
        Client ann = connect(relay.port(), jsonState)) {
      ann.join(room.id())
          .join()
          .watch(
              new Entities<>("shown", Integer.class)
                  .onAdd((value, key) -> heard.add("+" + key))
                  .onChange((value, key, old) -> heard.add(key + old + ">" + value))
                  .onRemove((value, key) -> heard.add("-" + key)));
      eventually(() -> assertThat(heard).hasSize(3));
      room.request(SHOW, Map.of("a", 1, "b", 4, "c", 3)).join();
      eventually(() -> assertThat(heard).hasSize(4));
      relay.cut();
      room.request(SHOW, Map.of("b", 4, "c", 5, "d", 6)).join();
      relay.mend(port(Way.WS_JSON));

      eventually(
          () -> assertThat(heard).containsExactly("+a", "+b", "+c", "b2>4", "-a", "c3>5", "+d"));
      assertThat(relay.hasCarriedJsonState()).isEqualTo(jsonState);
    }
  }
}
