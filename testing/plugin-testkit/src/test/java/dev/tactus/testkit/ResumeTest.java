package dev.tactus.testkit;

import static dev.tactus.testkit.RawClient.LOGOUT;
import static dev.tactus.testkit.RawClient.PING;
import static dev.tactus.testkit.RawClient.RESUME;
import static dev.tactus.testkit.RawClient.SESSION;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.api.service.Event;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResumeTest extends PlayersFixture {
  private static final String REFUSED = "401 bad_resume";

  private static boolean isResync(Seat seat) {
    return seat.welcome().path("resync").asBoolean();
  }

  @Test
  void missedPushesFollowTheReplyInOrder() {
    start();
    Seat ann = login("ann");
    push(ann, 10);
    ann.client().cutSilently();
    push(ann, 20);
    ann.client().hangUp();
    push(ann, 30);
    Seat back = enter(RESUME, ann.resumeAfter(1));
    push(ann, 40);

    assertThat(back.client().received.get(0).has("code")).isTrue();
    assertThat(isResync(back)).isFalse();
    assertThat(news(back)).containsExactly("2:20", "3:30", "4:40");
    assertThat(seen).containsExactly(new Event.PlayerOnline(ann.player()));
  }

  @Test
  void theOldSocketClosingLateEndsNothing() {
    start();
    Seat ann = login("ann");
    ann.client().cutSilently();
    Seat back = enter(RESUME, ann.resumeAfter(0));
    ann.client().hangUp();
    node.advance(WINDOW.multipliedBy(2));
    push(ann, 1);

    assertThat(news(back)).containsExactly("1:1");
    assertThat(seen).containsExactly(new Event.PlayerOnline(ann.player()));
  }

  @Test
  void aResumeClosesTheOldSocketWithNoKick() {
    start();
    Seat ann = login("ann");
    enter(RESUME, ann.resumeAfter(0));

    assertThat(ann.client().isOpen()).isFalse();
    assertThat(news(ann)).isEmpty();
  }

  @Test
  void eachDropHasAWholeWindow() {
    start();
    Seat ann = login("ann");
    for (int drop = 0; drop < 3; drop++) {
      ann.client().hangUp();
      node.advance(WINDOW.minus(ms(1)));
      ann = enter(RESUME, ann.resumeAfter(0));
    }
    ann.client().hangUp();
    node.advance(WINDOW);

    assertThat(seen)
        .containsExactly(
            new Event.PlayerOnline(ann.player()), new Event.PlayerOffline(ann.player()));
    assertThat(connect().attempt(RESUME, ann.resumeAfter(0))).isEqualTo(REFUSED);
    assertThat(node.metric("players")).isZero();
  }

  @Test
  void aSilentConnectionIsDroppedAndThreeHeartbeatsFitBeforeThat() {
    builder.set("limits.idle_timeout", "6s");
    start();
    Seat ann = login("ann");
    node.advance(Duration.ofSeconds(5));
    ann.client().ask(PING, null);
    node.advance(Duration.ofSeconds(5));

    assertThat(ann.welcome().path("heartbeat_ms").asInt()).isEqualTo(2000);
    assertThat(ann.client().isOpen()).isTrue();
    node.advance(Duration.ofSeconds(1));
    assertThat(ann.client().isOpen()).isFalse();
    assertThat(isResync(enter(RESUME, ann.resumeAfter(0)))).isFalse();
  }

  @Test
  void aWrongTokenIsRefusedAndHarmsNobody() {
    start();
    Seat ann = login("ann");
    String[] own = ann.welcome().path("resume").asText().split("\\.", -1);
    String[] other = login("bob").welcome().path("resume").asText().split("\\.", -1);

    for (String token :
        List.of(
            "",
            "x".repeat(32),
            own[0] + "." + other[1] + "." + own[2],
            "0." + own[1] + "." + own[2])) {
      assertThat(connect().attempt(RESUME, Map.of("resume", token))).isEqualTo(REFUSED);
    }
    assertThat(connect().attempt(RESUME, null)).isEqualTo(REFUSED);
    assertThat(who(ann.client())).isEqualTo(ann.player().id());
  }

  @ParameterizedTest
  @CsvSource({
    "resume_pushes, 3, 3, false",
    "resume_pushes, 3, 4, true",
    "resume_pushes, 0, 0, false",
    "resume_pushes, 0, 1, true",
    "resume_bytes, 2500, 2, false",
    "resume_bytes, 2500, 3, true"
  })
  void anOverflowIsAResync(String limit, String value, int missed, boolean resync) {
    builder.set("sessions." + limit, value);
    start();
    Seat ann = login("ann");
    ann.client().hangUp();
    push(ann, Collections.nCopies(missed, "x".repeat(1000)).toArray());
    Seat back = enter(RESUME, ann.resumeAfter(0));
    push(ann, 7);

    assertThat(isResync(back)).isEqualTo(resync);
    assertThat(seen.contains(new Event.PlayerResync(ann.player()))).isEqualTo(resync);
    int count = resync ? 1 : missed + 1;
    assertThat(news(back)).hasSize(count).endsWith(count + ":7");
  }

  @ParameterizedTest
  @CsvSource({"-1, true", "1, true", "2, false", "3, false", "4, true"})
  void aSeqThatWasAcknowledgedOrNeverSentIsAResync(long seq, boolean resync) {
    start();
    Seat ann = login("ann");
    push(ann, 1, 2, 3);
    ann.client().ask(PING, Map.of("seq", 2));
    ann.client().ask(PING, Map.of("seq", 99));

    assertThat(isResync(enter(RESUME, ann.resumeAfter(seq)))).isEqualTo(resync);
  }

  @Test
  void aTokenOutlivesRestartsForOneWindowEach() {
    start();
    Seat ann = login("ann");
    push(ann, 1, 2);
    for (int restart = 0; restart < 3; restart++) {
      seen.clear();
      node.restart();
      node.advance(WINDOW.minus(ms(1)));
      ann = enter(RESUME, ann.resumeAfter(1));
      push(ann, 3);
      node.advance(WINDOW);

      assertThat(isResync(ann)).isTrue();
      assertThat(news(ann)).containsExactly("1:3");
      assertThat(seen).containsExactly(new Event.PlayerOnline(ann.player()));
    }
  }

  @Test
  void aTokenOutlivesANodeThatKeepsRestarting() {
    start();
    Seat ann = login("ann");
    for (int restart = 0; restart < 3; restart++) {
      node.advance(WINDOW.dividedBy(2));
      node.restart();
    }

    assertThat(enter(RESUME, ann.resumeAfter(0)).player()).isEqualTo(ann.player());
  }

  @Test
  void aTokenThatMissedItsWindowStaysDeadAtTheNextRestart() {
    start();
    Seat ann = login("ann");
    node.advance(ms(1));
    node.restart();
    node.advance(WINDOW);

    assertThat(connect().attempt(RESUME, ann.resumeAfter(0))).isEqualTo(REFUSED);
    node.restart();
    assertThat(connect().attempt(RESUME, ann.resumeAfter(0))).isEqualTo(REFUSED);
  }

  @Test
  void aRestartRevivesNoSessionThatHadEnded() {
    start();
    List<Seat> ended = List.of(login("left"), login("lost"), login("kicked"), login("replaced"));
    ended.get(0).client().ask(LOGOUT, null);
    ended.get(1).client().hangUp();
    inGame(game -> game.players().kick(ended.get(2).player(), "rude"));
    login("replaced");
    node.advance(WINDOW);
    node.restart();

    assertThat(ended.stream().map(seat -> connect().attempt(RESUME, seat.resumeAfter(0))))
        .containsOnly(REFUSED);
  }

  @Test
  void aKickReachesAPlayerWhoIsNotBackFromARestartYet() {
    start();
    Seat ann = login("ann");
    node.restart();
    inGame(game -> game.players().kick(ann.player(), "rude"));

    assertThat(connect().attempt(RESUME, ann.resumeAfter(0))).isEqualTo(REFUSED);
  }

  @Test
  void ofTwoResumesThatRaceAfterARestartTheLastHasTheSession() {
    start();
    Seat ann = login("ann");
    node.restart();
    List<RawClient> racers = List.of(connect(), connect());
    racers.forEach(racer -> racer.write(SESSION, RESUME, ann.resumeAfter(0)));

    assertThat(racers).map(RawClient::isOpen).containsExactly(false, true);
    assertThat(who(racers.get(1))).isEqualTo(ann.player().id());
  }
}
