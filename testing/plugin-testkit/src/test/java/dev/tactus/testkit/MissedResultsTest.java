package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A player who is away when their match ends gets its result later. */
class MissedResultsTest extends AdminFixture {
  private TestClient ann;
  private TestClient bob;
  private TestRoom anns;

  private void play(Duration snapshots) {
    serviceSetUp = serviceSetUp.andThen(main -> platform = main.plugin().platform());
    start(counter(snapshots).keepEmpty(seconds(1)));
    ann = login("ann");
    bob = login("bob");
    anns = ann.joinOrCreate("game");
    bob.joinOrCreate("game").request(ADD, 7);
  }

  private void finishWithoutBob() {
    bob.close();
    anns.request(FINISH, null);
    node.settle();
  }

  private static List<Long> resultsOf(TestClient client) {
    return client.pushes(ROOMS, 102, JsonNode.class).stream()
        .map(closed -> closed.at("/outcome/sum").asLong())
        .toList();
  }

  private void assertBobGetsItOnce() {
    TestClient back = login("bob");
    assertThat(resultsOf(back)).containsExactly(7L);
    assertThat(back.room(anns.id()).closedReason()).contains("finished");
    assertThat(resultsOf(login("bob"))).isEmpty();
  }

  @Test
  void itComesAtTheNextLoginAndOnlyToThoseWhoMissedIt() {
    play(null);
    finishWithoutBob();
    assertBobGetsItOnce();
    assertThat(resultsOf(login("ann"))).isEmpty();
  }

  @Test
  void aResumeThatReplaysItDoesNotGetItTwice() {
    play(null);
    finishWithoutBob();
    bob.resume();
    assertThat(resultsOf(bob)).containsExactly(7L);
    assertThat(resultsOf(login("bob"))).isEmpty();
  }

  @Test
  void aResumeAfterACrashNamesTheRoomAndGetsIt() {
    play(null);
    finishWithoutBob();
    node.crash();
    assertThat(bob.resume().data(JsonNode.class).path("ended"))
        .hasToString("[\"" + anns.id() + "\"]");
    assertThat(resultsOf(bob)).containsExactly(7L);
    assertThat(resultsOf(login("bob"))).isEmpty();
  }

  @Test
  void noCrashAtAnyStepOfTheCloseLosesIt() {
    play(null);
    for (int steps = 0; steps < 40; steps++) {
      anns = ann.joinOrCreate("game");
      bob.join(anns.id());
      bob.close();
      anns.send(FINISH, null);
      for (int i = 0; i < steps; i++) {
        node.step();
      }
      node.crash();
      ann = login("ann");
      ann.room(anns.id()).request(FINISH, null);
      node.settle();
      bob = login("bob");
      assertThat(resultsOf(bob)).as("after %d steps", steps).hasSize(1);
    }
  }

  @Test
  void aPlayerWhoseSeatRanOutIsOwedItEvenPastASnapshot() {
    play(seconds(1));
    bob.close();
    node.advance(Duration.ofMinutes(5));
    anns.request(ADD, 0);
    assertThat(seen).contains("leave bob");
    node.crash();
    ann.resume();
    anns.request(FINISH, null);
    assertBobGetsItOnce();
  }

  @Test
  void aPlayerWhoLostTheSeatAndIsOnlineAgainGetsItAtOnce() {
    play(null);
    bob.close();
    node.advance(Duration.ofMinutes(5));
    TestClient back = login("bob");
    anns.request(FINISH, null);
    assertThat(resultsOf(back)).containsExactly(7L);
    assertThat(resultsOf(login("bob"))).isEmpty();
  }

  @Test
  void aResultThatWentIntoADeadConnectionIsKept() {
    builder.set("limits.idle_timeout", "20s");
    play(null);
    bob.sever();
    anns.request(FINISH, null);
    ann.close();
    node.advance(seconds(21));
    assertBobGetsItOnce();
    assertThat(resultsOf(login("ann"))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFreshLoginGetsWhatWentIntoAConnectionThatStillSeemsAlive(boolean crashes) {
    play(null);
    bob.sever();
    anns.request(FINISH, null);
    node.settle();
    if (crashes) {
      node.crash();
    }
    assertBobGetsItOnce();
    assertThat(resultsOf(login("ann"))).isEmpty();
  }

  private RawClient loginRaw() {
    RawClient client = new RawClient(node, "127.0.0.1");
    client.ask(RawClient.LOGIN, Map.of("method", "guest", "device", "a phone in a tunnel"));
    return client;
  }

  @ParameterizedTest
  @CsvSource({
    "nothing, 1",
    "ack, 0",
    "old ack, 1",
    "one ping, 1",
    "two pings, 0",
    "close, 0",
    "late close, 1",
    "reset, 1",
    "logout, 0"
  })
  void itIsSentUntilTheClientShowsThatItHasCome(String sign, int repeats) {
    builder.set("limits.idle_timeout", "60s");
    play(null);
    RawClient cat = loginRaw();
    cat.request(ROOMS, JOIN, Map.of("room", anns.id()));
    anns.request(FINISH, null);
    assertThat(loginRaw().pushes()).as("the first repeat").hasSize(1);

    RawClient back = loginRaw();
    assertThat(back.pushes()).as("the second repeat").hasSize(1);
    switch (sign) {
      case "ack" -> back.ask(RawClient.PING, Map.of("seq", 1));
      case "old ack" -> List.of(0, 0).forEach(seq -> back.ask(RawClient.PING, Map.of("seq", seq)));
      case "one ping" -> back.ask(RawClient.PING, Map.of());
      case "two pings" -> List.of(1, 2).forEach(each -> back.ask(RawClient.PING, Map.of()));
      case "close" -> back.closeCleanly();
      case "late close" -> {
        node.advance(seconds(16));
        back.closeCleanly();
      }
      case "reset" -> back.hangUp();
      case "logout" -> back.ask(RawClient.LOGOUT, Map.of());
      default -> {}
    }
    node.crash();
    assertThat(loginRaw().pushes()).hasSize(repeats);
  }

  @Test
  void aPlayerWhoLeftIsOwedNothing() {
    play(null);
    bob.room(anns.id()).leave();
    finishWithoutBob();
    assertThat(resultsOf(login("bob"))).isEmpty();
  }

  @Test
  void anErasedPlayerKeepsNone() {
    play(null);
    TestClient cat = login("cat");
    cat.join(anns.id());
    done(control().players().erase(cat.player()));
    finishWithoutBob();
    assertThat(done(control().players().export(bob.player())).has("tactus:results")).isTrue();
    done(control().players().erase(bob.player()));
    assertThat(refusalOf(control().players().export(bob.player()))).isEqualTo("404 no_player");
    assertThat(refusalOf(control().players().export(cat.player()))).isEqualTo("404 no_player");
  }

  @Test
  void itIsKeptForThirtyDays() {
    play(null);
    finishWithoutBob();
    node.stall(Duration.ofDays(29));
    assertThat(done(control().players().export(bob.player())).has("tactus:results")).isTrue();
    node.stall(Duration.ofDays(2));
    assertThat(resultsOf(login("bob"))).isEmpty();
  }

  @Test
  void aLoginGetsAHundredAndTheNextOneTheRest() {
    play(null);
    List<TestRoom> rooms =
        Stream.generate(() -> ann.create("game", null, null)).limit(101).toList();
    RawClient cat = loginRaw();
    rooms.forEach(room -> cat.request(ROOMS, JOIN, Map.of("room", room.id())));
    cat.hangUp();
    rooms.forEach(room -> room.request(FINISH, null));
    node.settle();
    RawClient back = loginRaw();
    assertThat(back.pushes()).hasSize(100);
    back.closeCleanly();
    assertThat(loginRaw().pushes()).hasSize(1);
  }
}
