package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.api.room.RoomClosed;
import dev.tactus.api.room.RoomType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecoveryTest extends RecordFixture {
  @ParameterizedTest
  @ValueSource(ints = {0, 20})
  void aMatchGoesOnAfterACrashAndAfterAStop(int hertz) {
    builder.verifyMatches();
    start(counter().tickHertz(hertz));
    TestClient ann = login("ann");
    String id = ann.joinOrCreate("game").id();
    for (Runnable outage : List.<Runnable>of(node::crash, node::restart)) {
      Total before = ann.room(id).request(ADD, 3, Total.class);
      outage.run();

      assertThat(ann.room(id).closedReason()).isEmpty();
      assertThat(ann.resume().code()).isEqualTo(200);
      assertThat(ann.roomsAtLogin()).containsExactly(id);
      ann = login("ann");
      assertThat(ann.room(id).state(Total.class)).isEqualTo(before);
    }
    ann.room(id).request(FINISH, null);
    assertThat(recordNames()).containsExactly("game-" + id + ".rec");
    assertThat(reasons()).containsExactly("finished");
  }

  @Test
  void theRoomHearsADropAndThenAReconnect() {
    start(counter());
    login("ann").joinOrCreate("game");
    node.crash();
    seen.removeIf("join ann"::equals);
    login("ann");
    node.settle();
    assertThat(seen).containsExactly("drop ann", "back ann");
  }

  @Test
  void aSeatWaitsForTheWholeResumeWindowEvenIfItsKindKeepsItForLess() {
    start(counter().keepSeat(seconds(1)));
    login("ann").joinOrCreate("game");
    node.crash();
    node.advance(seconds(10)); // The hold stops the seat's time too.
    node.advance(seconds(59));
    assertThat(seen).doesNotContain("leave ann");
    node.advance(seconds(2));
    assertThat(seen).contains("leave ann");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 20})
  void matchTimeStandsStillDuringAnOutage(int hertz) {
    more = room -> room.timers().after(seconds(10), room::finish);
    start(counter().tickHertz(hertz));
    TestRoom room = login("ann").joinOrCreate("game");
    node.advance(seconds(6));
    room.request(ADD, 1);
    node.crash(() -> node.stall(seconds(30)));
    login("ann");
    node.advance(ms(3500));
    assertThat(reasons()).isEmpty();
    node.advance(ms(600));
    assertThat(reasons()).containsExactly("finished");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 20})
  void aStopTakesBackNoneOfTheTimeThatARoomHasWaited(int hertz) {
    builder.verifyMatches();
    more = room -> room.timers().after(seconds(10), room::finish);
    start(counter().tickHertz(hertz));
    login("ann").joinOrCreate("game");
    node.advance(seconds(6));
    node.restart();
    login("ann");

    node.advance(ms(3500));
    assertThat(reasons()).isEmpty();
    node.advance(ms(600));
    assertThat(reasons()).containsExactly("finished");
  }

  @Test
  void aRewardIsPaidOnceWhereverTheProcessDies() {
    start(counter());
    long expected = 0;
    int paidAfterTheCrash = 0;
    for (int steps = 0; steps < 25; steps++) {
      TestRoom room = login("ann").joinOrCreate("game");
      int asked = room.send(PAY, 10);
      for (int i = 0; i < steps; i++) {
        node.step();
      }
      node.crash();
      long paid = login("ann").room(room.id()).state(Total.class).paid();

      assertThat(paid)
          .as("request %d, after %d steps", asked, steps)
          .isIn(expected, expected + 10)
          .isEqualTo(bank());
      paidAfterTheCrash += paid > expected ? 1 : 0;
      expected = paid;
    }
    assertThat(paidAfterTheCrash).isBetween(10, 24);
  }

  @Test
  void aCloseIsReportedWhereverTheProcessDies() {
    start(counter());
    for (int steps = 0; steps < 25; steps++) {
      TestRoom room = login("ann").joinOrCreate("game");
      room.send(FINISH, null);
      for (int i = 0; i < steps; i++) {
        node.step();
      }
      node.crash();
      login("ann").room(room.id()).request(FINISH, null);

      assertThat(recordNames()).hasSize(steps + 1).allMatch(name -> name.endsWith(".rec"));
      assertThat(reports).extracting(RoomClosed::room).contains(room.id());
    }
  }

  @Test
  void aMessageSentAgainUnderItsKeyIsNotAppliedTwice() {
    start(counter(Duration.ZERO));
    TestClient ann = login("ann");
    ann.joinOrCreate("game");
    Total first = ann.request(1003, ADD, 5, "k").data(Total.class);
    node.crash();
    assertThat(login("ann").request(1003, ADD, 5, "k").data(Total.class)).isEqualTo(first);
  }

  @Test
  void aServiceThatAsksForItsRoomAtBootGetsTheRecoveredOne() {
    List<String> ids = new ArrayList<>();
    serviceSetUp =
        main ->
            main.rooms().getOrCreate("game", "world", null).thenAccept(room -> ids.add(room.id()));
    start(kind().keepEmpty(RoomType.FOREVER));
    node.crash();
    assertThat(ids).hasSize(2).containsOnly(ids.get(0));
  }

  @Test
  void aRecoveredRoomIsListedAndTakesNewPlayers() {
    start(counter());
    String id = login("ann").joinOrCreate("game").id();
    node.crash();
    assertThat(listed(login("bob")).path(0).path("players").asInt()).isEqualTo(1);
    assertThat(login("bob").joinOrCreate("game").id()).isEqualTo(id);
  }

  @Test
  void anUnrecordedMatchEndsWithTheNode() {
    start(counter().unrecorded());
    TestRoom room = login("ann").joinOrCreate("game");
    assertThat(recordNames()).isEmpty();
    node.restart();
    assertThat(room.closedReason()).contains("stopping");
    assertThat(login("ann").roomsAtLogin()).isEmpty();
  }

  @Test
  void aMatchThatReplaysDifferentlyIsClosedAndItsRecordKept() {
    start(counter());
    TestClient ann = login("ann");
    TestRoom room = ann.joinOrCreate("game");
    room.request(PEEK, null);
    node.crash(() -> outside++);

    assertThat(login("ann").roomsAtLogin()).isEmpty();
    assertThat(reasons()).containsExactly("replay_differs");
    assertThat(reports.get(0).players()).containsExactly(ann.player());
    assertThat(recordNames()).containsExactly("game-" + room.id() + ".rec");
    assertThat(logged("differs at tick 2")).hasSize(1);
  }
}
