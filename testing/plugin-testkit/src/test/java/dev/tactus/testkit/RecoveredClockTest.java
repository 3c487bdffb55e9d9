package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.room.RoomContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A crash neither costs a match's players their time, nor gives them more. */
class RecoveredClockTest extends RoomFixture {
  private static final int NOW = 1;

  private TestClient ann;
  private TestClient bob;
  private TestRoom room;

  private void play(int hertz, Consumer<RoomContext> more) {
    start(
        kind(context -> {
              context.answer(NOW, Void.class, (player, none) -> context.now().toMillis());
              context.state(() -> Map.of("millis", context.now().toMillis()));
              more.accept(context);
            })
            .tickHertz(hertz));
    ann = login("ann");
    bob = login("bob");
    room = ann.joinOrCreate("game");
    bob.joinOrCreate("game");
  }

  private long now() {
    return room.request(NOW, null, Long.class);
  }

  private long shown() {
    node.settle();
    return room.state(JsonNode.class).path("millis").asLong();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 20})
  void timeStandsStillUntilEveryoneIsBack(int hertz) {
    play(hertz, context -> {});
    long before = now();
    node.crash();
    node.advance(seconds(3));
    ann.resume();
    node.advance(seconds(3));
    assertThat(shown()).isEqualTo(before);
    assertThat(now() - before).as("a request is answered meanwhile").isBetween(0L, 50L);

    bob.resume();
    node.advance(seconds(2));
    assertThat(now() - before).isBetween(2000L, 2150L);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 20})
  void theHoldEndsAfterTenSecondsAndBeginsAgainAtASecondRestart(int hertz) {
    play(hertz, context -> {});
    long before = now();
    node.restart();
    node.advance(seconds(5));
    node.restart();
    ann.resume();
    node.advance(seconds(12));
    assertThat(now() - before).isBetween(1900L, 2150L);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 20})
  void aPlayerWhoWasAwayAlreadyIsNotAwaited(int hertz) {
    play(hertz, context -> {});
    bob.close();
    node.advance(seconds(2));
    node.crash();
    ann.resume();
    long back = now();
    node.advance(seconds(2));
    assertThat(now() - back).isGreaterThanOrEqualTo(2000);
  }

  @Test
  void aPlayerWhoKeepsSendingRunsAHeldRoomAtATenthOfItsSpeed() {
    play(20, context -> {});
    long before = now();
    node.crash();
    ann.resume();
    for (int i = 0; i < 100; i++) {
      room.send(NOW, null);
      node.advance(ms(50));
    }
    assertThat(shown() - before).isBetween(400L, 550L);
  }

  @Test
  void aCrashGivesATurnsClockBackASecondAtMost() {
    play(0, context -> context.timers().after(seconds(60), () -> context.close("too_slow")));
    node.advance(ms(45_300));
    node.crash();
    node.advance(seconds(4));
    ann.resume();
    bob.resume();
    node.advance(ms(14_600));
    assertThat(room.closedReason()).isEmpty();
    node.advance(ms(1100));
    assertThat(room.closedReason()).contains("too_slow");
    node.verify(node.records().get(0));
  }

  @Test
  void aRoomWithNoTimerKeepsItsTimeAndItsRecordDoesNotGrow() throws IOException {
    play(0, context -> {});
    long size = Files.size(node.records().get(0));
    node.advance(seconds(100));
    assertThat(node.records().get(0)).hasSize(size);
    node.crash();
    ann.resume();
    assertThat(now()).isBetween(99_000L, 100_000L);
  }

  @Test
  void aTornNoteIsIgnored() {
    play(0, context -> {});
    Path note = node.records().get(0).getParent().resolveSibling("room-clocks");
    node.advance(seconds(100));
    node.crash(
        () ->
            RecordFixture.edit(
                note,
                bytes -> {
                  bytes[bytes.length - 6] ^= 1;
                  return bytes;
                }));
    ann.resume();
    assertThat(now()).isZero();
  }
}
