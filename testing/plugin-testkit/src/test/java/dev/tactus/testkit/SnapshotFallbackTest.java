package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.saving.Forgetting;
import com.google.protobuf.ByteString;
import dev.tactus.api.room.RoomProvider;
import dev.tactus.api.room.RoomType;
import dev.tactus.core.journal.Opening;
import dev.tactus.core.journal.Step;
import dev.tactus.core.match.Digest;
import dev.tactus.core.match.Match;
import dev.tactus.core.match.Output;
import dev.tactus.spi.record.Frame;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A snapshot that is wrong costs time, and never the match or its state. */
class SnapshotFallbackTest extends RecordFixture {
  private static final int COUNT = 9;

  private int countAfterRecovery(TestRoom room, int action) {
    return login("ann").room(room.id()).request(action, null, Integer.class);
  }

  @Test
  void aCleanStopTakesASnapshotSoThatARestartReplaysNothing() {
    int[] ticks = {0};
    onTick = () -> ticks[0]++;
    builder.verifyMatches();
    start(counter(RoomType.FOREVER).tickHertz(10).syncEvery(7));
    TestRoom room = login("ann").joinOrCreate("game");
    room.request(ADD, 5);
    node.advance(seconds(10));
    int played = ticks[0];
    node.restart();
    assertThat(ticks[0] - played).as("at most the ticks up to the next sync").isLessThan(7);
    assertThat(login("ann").room(room.id()).request(ADD, 1, Total.class).sum()).isEqualTo(6);
  }

  private TestRoom open(String kind) {
    node = builder.plugin("game", Forgetting.class).start();
    return login("ann").joinOrCreate(kind);
  }

  @ParameterizedTest
  @CsvSource({"field, Forgetful.forgotten has not", "variable, a variable that a handler has"})
  void whatIsLeftOutSurvivesARestartAndIsNamed(String kind, String name) {
    TestRoom room = open(kind);
    room.request(Forgetting.FORGOTTEN, null);
    room.request(Forgetting.SAVED, null);
    node.restart();
    assertThat(countAfterRecovery(room, Forgetting.FORGOTTEN)).isEqualTo(2);
    assertThat(logged(name)).isNotEmpty();
  }

  @ParameterizedTest
  @CsvSource({"field, Forgetful.forgotten has not", "variable, a variable that a handler has"})
  void whatIsLeftOutKeepsTheRoomOnItsBuildAndIsNamed(String kind, String name) {
    TestRoom room = open(kind);
    room.request(Forgetting.FORGOTTEN, null);
    node.reload("game", Forgetting.class);
    assertThat(room.request(Forgetting.FORGOTTEN, null, Integer.class)).isEqualTo(2);
    assertThat(logged("stays on its old build")).singleElement().asString().contains(name);
  }

  @Test
  void aRoomThatHasLeftOutOnlyTransientFieldsMoves() {
    TestRoom room = open("field");
    room.request(Forgetting.SAVED, null);
    node.reload("game", Forgetting.class);
    assertThat(room.request(Forgetting.SAVED, null, Integer.class)).isEqualTo(2);
    assertThat(recordNames()).hasSize(2);
  }

  @Test
  void aRoomThatHasLeftOutOnlyTransientFieldsGoesOnFromItsSnapshot() {
    TestRoom room = open("field");
    room.request(Forgetting.SAVED, null);
    node.restart();
    assertThat(countAfterRecovery(room, Forgetting.SAVED)).isEqualTo(2);
    assertThat(logged("earlier point")).isEmpty();
  }

  @Test
  void aFieldThatIsLeftOutPutsARollOffButDoesNotFillTheRecord() {
    builder.set("records.max_match_bytes", "8000");
    TestRoom room = open("field");
    while (logged("don't give back").isEmpty()) {
      room.request(Forgetting.FORGOTTEN, null);
    }
    assertThat(recordNames()).hasSize(1);
    for (int i = 0; i < 100; i++) {
      assertThat(room.request(Forgetting.FORGOTTEN, null).code()).isEqualTo(200);
    }
    assertThat(recordNames()).hasSizeGreaterThan(1);
  }

  @Test
  void stateThatOnlyAViewShowsSurvivesARestart() {
    showUnsavedCount();
    start(counter(Duration.ZERO));
    TestRoom room = login("ann").joinOrCreate("game");
    room.request(COUNT, null);
    node.restart();
    assertThat(countAfterRecovery(room, COUNT)).isEqualTo(2);
  }

  private void showUnsavedCount() {
    more =
        room -> {
          int[] unsaved = {0};
          room.answer(COUNT, Void.class, (player, none) -> ++unsaved[0]);
          room.stateFor(player -> unsaved[0]);
        };
  }

  @Test
  void aReplayThatDiffersAfterASnapshotBeginsEarlier() {
    more =
        room -> {
          int[] unsaved = {0};
          room.answer(COUNT, Void.class, (player, none) -> ++unsaved[0]);
        };
    start(counter(seconds(5)));
    TestRoom room = login("ann").joinOrCreate("game");
    for (int i = 0; i < 4; i++) {
      node.advance(seconds(6));
      room.request(COUNT, null);
    }
    room.request(COUNT, null);
    node.crash();
    assertThat(countAfterRecovery(room, COUNT)).isEqualTo(6);
  }

  @Test
  void aDamagedSnapshotIsPassedOver() throws IOException {
    start(counter(Duration.ZERO));
    TestRoom room = login("ann").joinOrCreate("game");
    room.request(ADD, 5);
    node.settle();
    Path file = node.records().get(0);
    List<Frame> frames = framesOf(file);
    Frame last = frames.get(frames.size() - 1);
    assertThat(last.cmd()).isEqualTo(Frame.SNAPSHOT);
    node.crash(
        () ->
            edit(
                file,
                bytes -> {
                  Arrays.fill(bytes, bytes.length - last.data().size(), bytes.length, (byte) -1);
                  return bytes;
                }));
    assertThat(login("ann").room(room.id()).state(Total.class).sum()).isEqualTo(5);
  }

  @Test
  void aRecordDoesNotRollOnASnapshotThatLacksState() {
    builder.set("records.max_match_bytes", "2000");
    showUnsavedCount();
    start(counter(RoomType.FOREVER));
    TestRoom room = login("ann").joinOrCreate("game");
    int count = 0;
    while (logged("The snapshot of room").isEmpty()) {
      count = room.request(COUNT, null, Integer.class);
      assertThat(recordNames()).hasSize(1);
    }
    node.crash();
    assertThat(countAfterRecovery(room, COUNT)).isEqualTo(count + 1);
  }

  @Test
  void aStateThatCannotBeSavedIsReplayedFromTheStart() {
    start(
        kind(
            room -> {
              List<Object> state = new ArrayList<>(List.of(new ThreadLocal<>()));
              room.answer(COUNT, Void.class, (player, none) -> state.add(1) ? state.size() : 0);
              room.snapshots(Duration.ZERO, Object.class, () -> state, saved -> {});
            }));
    TestRoom room = login("ann").joinOrCreate("game");
    room.request(COUNT, null);
    node.restart();
    assertThat(countAfterRecovery(room, COUNT)).isEqualTo(3);
  }

  @Test
  void aMatchOfFormat1MovesOntoTodaysBuild() throws IOException {
    start(counter(RoomType.FOREVER).followsReloads());
    TestRoom room = login("ann").joinOrCreate("game");
    room.request(ADD, 5);
    Path file = node.records().get(0);
    byte[] released = inFormat1(file);
    node.crash(() -> edit(file, bytes -> released));
    assertThat(login("ann").room(room.id()).request(ADD, 1, Total.class).sum()).isEqualTo(6);
    List<Integer> versions = new ArrayList<>();
    for (Path part : node.records()) {
      versions.add(Opening.parseFrom(framesOf(part).get(0).data()).getVersion());
    }
    assertThat(versions).containsExactlyInAnyOrder(1, 2);
  }

  /** The record with the version and the digests that format 1 gives the same inputs. */
  private byte[] inFormat1(Path file) throws IOException {
    List<Frame> frames = framesOf(file);
    Opening opening = Opening.parseFrom(frames.get(0).data()).toBuilder().setVersion(1).build();
    Match match = new Match(node.kinds().kindOf(opening), opening);
    ByteString record = new Frame(Frame.START, 0, opening.toByteString()).bytes();
    for (Frame frame : frames.subList(1, frames.size())) {
      Step step = Step.parseFrom(frame.data());
      List<Output> outputs =
          step.getTick() == 0 ? match.open() : match.step(step.getNanos(), step.getInputsList());
      Step old = step.toBuilder().setDigest(Digest.of(outputs)).build();
      record = record.concat(new Frame(frame.cmd(), frame.seconds(), old.toByteString()).bytes());
    }
    return record.toByteArray();
  }

  record Gold(int gold) {}

  record Purse(List<Integer> gold) {}

  @Test
  void aRoomStaysOnItsBuildIfAFieldDoesNotFitTheNewOne() {
    start(
        kind(
            room -> {
              room.answer(COUNT, Void.class, (player, none) -> 1);
              room.snapshots(seconds(5), Gold.class, () -> new Gold(5), saved -> {});
            }));
    TestRoom room = login("ann").joinOrCreate("game");
    RoomType next =
        kind(
            moved ->
                moved.snapshots(seconds(5), Purse.class, () -> new Purse(List.of()), saved -> {}));
    node.reload("game", (RoomProvider) plugin -> List.of(next.followsReloads()));
    assertThat(room.request(COUNT, null, Integer.class)).isOne();
    assertThat(logged("stays on its old build")).singleElement().asString().contains("Purse.gold");
  }
}
