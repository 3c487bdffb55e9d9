package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.Player;
import dev.tactus.api.room.RoomClosed;
import dev.tactus.api.room.RoomType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RoomCallsTest extends RoomFixture {
  record Report(String room, String reason, List<Player> players, Map<String, Integer> outcome) {}

  private RoomType paying() {
    return kind(
        room ->
            room.on(
                1,
                Void.class,
                (player, none) -> {
                  note(room.call("main", "pay", player, Long.class));
                  room.finish(Map.of("score", 3));
                }));
  }

  @Test
  void aCallWhoseReplyIsLostIsRepeatedAndPaysOnce() {
    AtomicInteger attempts = new AtomicInteger();
    serviceSetUp =
        main ->
            main.on(
                "pay",
                Player.class,
                call -> {
                  var paid = main.store().ofPlayer(call.data()).increment("coins", 10);
                  if (attempts.incrementAndGet() == 3) {
                    call.replyWith(paid);
                  }
                });
    start(paying());
    TestRoom room = login("ann").joinOrCreate("game");
    room.request(1, null);
    node.advance(seconds(15));
    assertThat(room.closedReason()).as("a finish waits for the call").isEmpty();

    node.advance(seconds(15));
    assertThat(attempts).hasValue(3);
    assertThat(seen).containsExactly("join ann", "close finished", 10L);
    assertThat(room.outcome(JsonNode.class)).hasToString("{\"score\":3}");
  }

  @Test
  void aRefusalIsTheCallsResult() {
    serviceSetUp = main -> main.on("pay", Player.class, call -> call.refuse("broke", "No coins."));
    start(paying());
    login("ann").joinOrCreate("game").request(1, null);
    node.settle();
    assertThat(seen).endsWith("422 broke");
  }

  @Test
  void aCallThatIsNeverAnsweredEndsAtALongDeadline() {
    serviceSetUp = main -> main.on("pay", Player.class, call -> {});
    builder.set("records.max_suspension", "1h");
    start(paying());
    TestRoom room = login("ann").joinOrCreate("game");
    room.request(1, null);
    node.advance(Duration.ofMinutes(59));
    assertThat(room.closedReason()).isEmpty();
    node.advance(Duration.ofMinutes(2));
    assertThat(seen).endsWith("504 timeout");
    assertThat(room.closedReason()).contains("finished");
  }

  @Test
  void aRoomSharesItsPluginsStore() {
    start(
        kind(
            room ->
                room.on(
                    1,
                    Void.class,
                    (player, none) -> note(room.store().group("totals").increment("plays", 2)))));
    asService(main -> main.store().group("totals").put("plays", 5));
    login("ann").joinOrCreate("game").request(1, null);
    node.settle();
    assertThat(seen).endsWith(7L);
  }

  @Test
  void theKindsServiceHearsOfEveryClose() {
    List<Report> reports = new ArrayList<>();
    serviceSetUp =
        main -> {
          main.on("pay", Player.class, call -> call.reply(0));
          main.on(
              RoomClosed.METHOD,
              Report.class,
              call -> {
                reports.add(call.data());
                call.reply();
              });
        };
    start(paying().reportTo("main"));
    TestClient ann = login("ann");
    TestRoom finished = ann.create("game", null, null);
    finished.request(1, null);
    TestRoom left = ann.create("game", null, null);
    left.leave();
    node.advance(seconds(6));

    assertThat(reports)
        .containsExactly(
            new Report(finished.id(), "finished", List.of(ann.player()), Map.of("score", 3)),
            new Report(left.id(), "empty", List.of(ann.player()), Map.of()));
  }
}
