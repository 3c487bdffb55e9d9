package dev.tactus.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A client of a scripted server, and the steps that most tests begin with. */
abstract class ClientFixture {
  static final Duration FIRST_RETRY = Duration.ofMillis(250);

  final ScriptedServer server = new ScriptedServer();
  final List<Object> heard = new ArrayList<>();
  final List<String> errors = new ArrayList<>();
  final Client client = server.client(new Options().maxPending(40));

  ClientFixture() {
    client.onError(error -> errors.add(error.code() + " " + error.reason()));
  }

  static String welcome(String token, String more) {
    return "{'player':'p1','resume':'" + token + "','heartbeat_ms':20000," + more + "}";
  }

  static String failureOf(CompletableFuture<?> future) {
    assertThat(future).isCompletedExceptionally();
    ClientException failure = (ClientException) future.handle((value, thrown) -> thrown).join();
    return failure.code() + " " + failure.reason();
  }

  void logIn() {
    client.login(Map.of("method", "password", "name", "ann", "create", true));
    server.answer(1001, 2, welcome("t1", "'rooms':[]"));
    server.pong();
  }

  Room enter(String id) {
    CompletableFuture<Room> room = client.join(id);
    server.answer(1002, 3, "{'room':'" + id + "'}");
    room.join().onClosed(how -> heard.add(id + " " + how.reason() + " " + how.outcome()));
    return room.join();
  }

  void cutAndRedial() {
    server.cut();
    server.loop.advance(FIRST_RETRY);
  }
}
