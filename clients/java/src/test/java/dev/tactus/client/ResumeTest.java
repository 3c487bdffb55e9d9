package dev.tactus.client;

import static dev.tactus.client.ScriptedServer.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ResumeTest extends ClientFixture {
  @BeforeEach
  void begin() {
    logIn();
  }

  private void push(int seq) {
    server.say("{'type':7,'action':9,'seq':" + seq + ",'data':" + seq + "}");
  }

  @Test
  void aResumeNamesTheLastPushAndNoneIsHeardTwice() {
    client.onStatus(heard::add);
    client.onResync(() -> heard.add("resync"));
    client.onPush(7, 9, data -> heard.add(data.as(Integer.class)));
    push(1);
    push(2);
    cutAndRedial();
    assertThat(server.answer(1001, 3, welcome("t2", "'rooms':[]")))
        .isEqualTo(json("{'resume':'t1','seq':2,'deltas':1}"));
    push(2);
    push(3);
    assertThat(heard).containsExactly(1, 2, Status.RECONNECTING, Status.ONLINE, 3);
    cutAndRedial();
    assertThat(server.answer(1001, 3, welcome("t3", "'rooms':[],'resync':true")))
        .isEqualTo(json("{'resume':'t2','seq':3,'deltas':1}"));
    push(1);
    assertThat(heard).endsWith(Status.ONLINE, "resync", 1);
  }

  @Test
  void onlyKeyedAndUnsentRequestsGoOutAfterTheResume() {
    CompletableFuture<Data> plain = client.request(7, 1, null);
    CompletableFuture<Data> keyed = client.request(7, 2, null, "k");
    cutAndRedial();
    client.request(7, 3, null).cancel(false);
    client.request(7, 4, null);
    assertThat(client.send(7, 5, null)).isFalse();
    assertThat(failureOf(plain)).isEqualTo("503 disconnected");
    assertThat(server.unread()).hasSize(1);
    server.answer(1001, 3, welcome("t1", "'rooms':[]"));
    server.pong();
    JsonNode again = server.take(7, 2);
    assertThat(again.path("key").asText()).isEqualTo("k");
    server.take(7, 4);
    assertThat(server.unread()).isEmpty();
    server.reply(again, "1");
    assertThat(keyed.join().as(Integer.class)).isOne();
  }

  @Test
  void onlyAsManyOfARoomsRequestsAreSentAgainAsItRemembers() {
    ScriptedServer wide = new ScriptedServer();
    Client busy = wide.client(new Options());
    busy.login(Map.of("method", "guest"));
    wide.answer(1001, 2, welcome("t1", "'rooms':['r1']"));
    Room room = busy.rooms().get("r1");
    List<CompletableFuture<Data>> sent =
        IntStream.range(0, 65).mapToObj(key -> room.request(1, null, "k" + key)).toList();

    wide.cut();

    assertThat(failureOf(sent.get(0))).isEqualTo("503 disconnected");
    assertThat(sent.subList(1, 65)).noneMatch(CompletableFuture::isDone);
  }

  @Test
  void aRefusedResumeBecomesALoginThatKeepsTheListedRooms() {
    Room kept = enter("r1");
    enter("r2");
    cutAndRedial();
    server.refuse(server.take(1001, 3), 401, "bad_resume");
    assertThat(server.answer(1001, 2, welcome("t2", "'rooms':['r1','r3']")))
        .isEqualTo(json("{'method':'password','name':'ann','protocol':1,'deltas':1}"));
    assertThat(client.rooms()).containsOnlyKeys("r1", "r3").containsEntry("r1", kept);
    assertThat(heard).containsExactly("r2 seat_lost no data");
    assertThat(client.status()).isEqualTo(Status.ONLINE);
  }

  @Test
  void aRoomThatEndedDuringTheCutStillTellsItsOutcome() {
    enter("r1");
    enter("r2");
    cutAndRedial();
    server.answer(1001, 3, welcome("t1", "'rooms':[]"));
    server.say(
        "{'type':1002,'action':102,'room':'r1','seq':1,'data':{'reason':'finished','outcome':4}}");
    server.pong();
    assertThat(heard).containsExactly("r1 finished 4", "r2 seat_lost no data");
  }

  @Test
  void aMissedResultClosesItsRoomOrElseGoesToTheListener() {
    client.onMissedResult(result -> heard.add("missed " + result.room() + " " + result.outcome()));
    enter("r1");
    cutAndRedial();
    server.answer(1001, 3, welcome("t1", "'rooms':[],'ended':['r0','r1'],'resync':true"));
    server.pong();
    server.say(
        "{'type':1002,'action':102,'room':'r0','seq':1,'data':{'reason':'finished','outcome':3}}");
    server.say(
        "{'type':1002,'action':102,'room':'r1','seq':2,'data':{'reason':'finished','outcome':4}}");
    server.say(
        "{'type':1002,'action':102,'room':'r0','seq':3,'data':{'reason':'finished','outcome':3}}");
    server.say(
        "{'type':1002,'action':102,'room':'r1','seq':4,'data':{'reason':'finished','outcome':4}}");
    assertThat(heard).as("repeats are dropped").containsExactly("missed r0 3", "r1 finished 4");
  }

  @Test
  void aBusyServerIsTriedAgainButABanIsFinal() {
    cutAndRedial();
    server.refuse(server.take(1001, 3), 503, "overloaded");
    server.loop.advance(FIRST_RETRY.multipliedBy(2));
    server.refuse(server.take(1001, 3), 401, "bad_resume");
    server.refuse(server.take(1001, 2), 403, "banned");
    assertThat(errors).containsExactly("403 banned");
    assertThat(client.status()).isEqualTo(Status.CLOSED);
    assertThat(server.loop.isIdle()).isTrue();
  }

  @Test
  void waitsDoubleWithJitterUntilTheClientGivesUp() {
    server.isUp = false;
    server.cut();
    server.loop.advance(Duration.ofMinutes(5));
    List<Long> waits =
        IntStream.range(1, server.dialTimes.size())
            .mapToObj(i -> server.dialTimes.get(i).minus(server.dialTimes.get(i - 1)).toMillis())
            .toList();
    long ceiling = 250;
    for (long wait : waits) {
      assertThat(wait).isBetween(ceiling / 2, ceiling);
      ceiling = Math.min(5_000, ceiling * 2);
    }
    assertThat(Set.copyOf(waits)).hasSizeGreaterThan(20);
    assertThat(errors).containsExactly("503 unreachable");
    assertThat(server.loop.isIdle()).isTrue();
  }

  @Test
  void aKickedClientStaysAway() {
    client.onKicked(heard::add);
    server.say("{'type':1001,'action':100,'seq':1,'data':{'reason':'replaced'}}");
    server.cut();
    assertThat(heard).containsExactly("replaced");
    assertThat(client.status()).isEqualTo(Status.CLOSED);
    assertThat(server.loop.isIdle()).isTrue();
  }

  @Test
  void aLogoutLeavesNothingToResume() {
    enter("r1");
    client.logout();
    server.answer(1001, 4, "null");
    server.cut();
    assertThat(heard).containsExactly("r1 logged_out no data");
    assertThat(client.player()).isNull();
    assertThat(server.loop.isIdle()).isTrue();
  }

  @Test
  void pingsAcknowledgePushesAndTimeTheTrip() {
    push(1);
    server.loop.advance(Duration.ofMillis(20_030));
    assertThat(server.pong()).isEqualTo(json("{'seq':1}"));
    assertThat(client.roundTrip()).hasMillis(30);
  }

  @Test
  void aSilentSocketIsReplacedButABusyOneIsNot() {
    server.loop.advance(Duration.ofSeconds(25));
    push(1);
    server.loop.advance(Duration.ofSeconds(34));
    assertThat(client.status()).isEqualTo(Status.ONLINE);
    server.loop.advance(Duration.ofSeconds(1));
    assertThat(client.status()).isEqualTo(Status.RECONNECTING);
  }
}
