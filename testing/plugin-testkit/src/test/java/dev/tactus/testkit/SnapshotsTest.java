package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tactus.api.room.RoomType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SnapshotsTest extends RecordFixture {
  @Test
  void aRecoveryReplaysOnlyWhatFollowsTheLastSnapshot() {
    int[] ticks = {0};
    onTick = () -> ticks[0]++;
    start(counter(seconds(5)).tickHertz(10));
    TestRoom room = login("ann").joinOrCreate("game");
    Total last = null;
    for (int i = 0; i < 230; i++) {
      last = room.request(ADD, 1, Total.class);
    }
    node.crash(() -> ticks[0] = 0);

    assertThat(ticks[0]).isBetween(1, 50);
    assertThat(login("ann").room(room.id()).state(Total.class)).isEqualTo(last);
  }

  @Test
  void timersSeatsAndLabelsComeBackFromASnapshot() {
    builder.verifyMatches();
    more =
        room -> {
          room.timers().every(seconds(4), () -> room.broadcast(7, "beat"));
          room.onMessage("ring", String.class, text -> room.broadcast(7, text));
          room.on(
              9,
              Void.class,
              (player, none) -> {
                room.schedule(seconds(6), "ring", "rung");
                room.label(Map.of("map", "dunes"));
                room.lock(true);
              });
        };
    start(counter(Duration.ZERO));
    TestRoom room = login("ann").joinOrCreate("game");
    room.request(9, null);
    node.crash();
    TestClient ann = login("ann");
    node.advance(seconds(9));

    assertThat(ann.room(room.id()).pushes(7, String.class)).containsExactly("beat", "rung", "beat");
    assertThat(listed(ann).path(0).path("labels").path("map").asText()).isEqualTo("dunes");
    assertThat(refusal(tryJoin(login("bob"), room.id()))).isEqualTo("409 room_locked");
  }

  @Test
  void aSnapshotWaitsForALambdaThatItCouldNotSave() {
    more =
        room ->
            room.on(9, Void.class, (player, none) -> room.timers().after(seconds(3), room::finish));
    start(counter(Duration.ZERO));
    TestRoom room = login("ann").joinOrCreate("game");
    room.request(9, null);
    room.request(ADD, 1);
    node.crash();
    login("ann");
    node.advance(seconds(4));
    assertThat(reasons()).containsExactly("finished");
  }

  @Test
  void verifyingFindsStateThatASnapshotLeavesOut() {
    more =
        room -> {
          int[] unsaved = {0};
          room.answer(9, Void.class, (player, none) -> ++unsaved[0]);
        };
    builder.verifyMatches();
    start(counter(Duration.ZERO));
    TestRoom room = login("ann").joinOrCreate("game");
    room.request(9, null);
    room.request(9, null);
    TestNode closing = node;
    node = null;
    assertThatThrownBy(closing::close).hasMessageContainingAll("tick 3", "snapshot of step 2");
  }

  @Test
  void aFullRecordRollsAtASnapshotAndEachPartReplays() throws IOException {
    builder.set("records.max_match_bytes", "2000").verifyMatches();
    start(counter(RoomType.FOREVER));
    TestRoom room = login("ann").joinOrCreate("game");
    for (int i = 0; i < 100; i++) {
      room.request(ADD, 1);
    }
    node.crash();

    assertThat(login("ann").room(room.id()).state(Total.class).sum()).isEqualTo(100);
    assertThat(recordNames())
        .contains("game-" + room.id() + "-part1.rec", "game-" + room.id() + "-part2.rec");
    for (Path part : node.records()) {
      assertThat(Files.size(part)).isLessThan(2000);
    }
  }

  @Test
  void aFullRecordClosesARoomThatHasNoSnapshots() {
    builder.set("records.max_match_bytes", "2000").verifyMatches();
    start(counter());
    TestRoom room = login("ann").joinOrCreate("game");
    for (int i = 0; i < 100; i++) {
      room.request(ADD, 1);
    }
    assertThat(room.closedReason()).contains("record_full");
  }
}
