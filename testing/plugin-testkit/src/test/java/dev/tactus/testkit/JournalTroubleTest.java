package dev.tactus.testkit;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.api.room.RoomType;
import dev.tactus.spi.record.Frame;
import dev.tactus.spi.record.Frames;
import dev.tactus.spi.record.Journal;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A journal that a test can stall or fail. The file recorder only listens to it. */
class JournalTroubleTest extends RecordFixture {
  private final List<String> heard = new ArrayList<>();
  private final List<Boolean> syncs = new ArrayList<>();
  private CompletableFuture<Void> disk = completedFuture(null);

  private boolean isFull;
  private TestClient ann;

  private final class Gated implements Journal {
    @Override
    public String name() {
      return "gated";
    }

    @Override
    public CompletionStage<Void> append(long gameId, List<Frame> frames, boolean sync) {
      syncs.add(sync);
      return isFull ? failedFuture(new IOException("No space left on device")) : disk;
    }

    @Override
    public CompletionStage<Void> finish(long gameId, String name) {
      return disk.thenRun(() -> heard.add("finish"));
    }

    @Override
    public CompletionStage<Void> roll(long gameId, String name, Frame last, List<Frame> first) {
      return disk;
    }

    @Override
    public List<Long> unfinished() {
      return List.of();
    }

    @Override
    public Frames read(long gameId) throws IOException {
      throw new NoSuchFileException("" + gameId);
    }

    @Override
    public void resume(long gameId, long position) {}

    @Override
    public String setAside(long gameId) {
      return "";
    }

    @Override
    public void forEachStart(Consumer<Frame> action) {}
  }

  private TestRoom join(RoomType kind) {
    builder.plugin("gated", new Gated()).set("records.journal", "gated");
    start(kind);
    ann = login("ann");
    return ann.joinOrCreate("game");
  }

  @Test
  void nothingLeavesARoomUntilItsStepIsAccepted() {
    TestRoom room = join(counter());
    disk = new CompletableFuture<>();
    int added = room.send(ADD, 1);
    room.send(PAY, 10);
    node.advance(seconds(5));
    assertThat(ann.isAnswered(added)).isFalse();
    assertThat(room.state(Total.class).sum()).isZero();
    assertThat(bank()).isZero();

    disk.complete(null);
    assertThat(ann.await(added).code()).isEqualTo(200);
    assertThat(bank()).isEqualTo(10);
  }

  @Test
  void inARoomThatTicksOnlyAStepWithAnEffectOutsideWaitsForASync() {
    TestRoom room = join(counter().tickHertz(10));
    node.advance(seconds(1));
    syncs.clear();
    room.request(ADD, 1);
    room.request(PAY, 1);
    node.advance(seconds(1));
    assertThat(syncs).containsExactly(false, true, false);
  }

  @Test
  void aTurnIsSyncedBeforeItIsAnsweredAndTurnsThatWaitShareOneSync() {
    more = room -> room.on(9, Void.class, (player, none) -> {});
    TestRoom room = join(counter());
    syncs.clear();
    disk = new CompletableFuture<>();
    List<Integer> turns =
        List.of(room.send(9, null), room.send(ADD, 1), room.send(ADD, 1), room.send(ADD, 1));
    node.settle();
    assertThat(turns).noneMatch(ann::isAnswered);
    disk.complete(null);
    node.settle();
    assertThat(turns).allMatch(ann::isAnswered);
    assertThat(syncs).containsExactly(true, true);
  }

  @Test
  void aRoomPausesWhileWritesFailAndGoesOnWhenTheyWork() {
    int[] ticks = {0};
    onTick = () -> ticks[0]++;
    TestRoom room = join(counter().tickHertz(20));
    disk = failedFuture(new IOException("No space left on device"));
    int added = room.send(ADD, 1);
    node.advance(seconds(5));
    assertThat(ticks[0]).isLessThan(5);

    disk = completedFuture(null);
    assertThat(ann.await(added).data(Total.class).sum()).isEqualTo(1);
    node.advance(seconds(60));
    assertThat(ticks[0]).isGreaterThan(1000);
    assertThat(room.closedReason()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aMatchIsPausedAndNotClosedForAsLongAsTheJournalFailsOrHangs(boolean hangs) {
    more = room -> room.timers().after(seconds(30), room::finish);
    TestRoom room = join(counter());
    disk = new CompletableFuture<>();
    isFull = !hangs;
    room.send(ADD, 1);
    node.advance(ms(2900));
    assertThat(room.isPaused()).isFalse();
    node.advance(ms(200));
    assertThat(room.isPaused()).isTrue();
    assertThat(refusal(room.request(ADD, 100))).isEqualTo("503 paused");
    node.advance(Duration.ofHours(1));
    assertThat(node.metric("rooms_suspended")).isOne();
    assertThat(room.state(Total.class).sum()).isZero();
    assertThat(logged("is suspended"))
        .singleElement()
        .asString()
        .contains(hangs ? "doesn't answer" : "No space left");

    isFull = false;
    disk.complete(null);
    node.advance(seconds(25));
    assertThat(room.isPaused()).isFalse();
    assertThat(room.state(Total.class).sum()).isOne();
    assertThat(node.metric("rooms_suspended")).isZero();
    assertThat(reasons()).as("the match's time has stood still").isEmpty();
  }

  @Test
  void aSeatOutlastsASessionThatEndsDuringAPause() {
    TestRoom room = join(counter());
    isFull = true;
    room.send(ADD, 1);
    node.advance(seconds(5));
    ann.close();
    node.advance(Duration.ofMinutes(10));
    TestClient back = login("ann");
    assertThat(back.roomsAtLogin()).containsExactly(room.id());
    assertThat(back.room(room.id()).isPaused()).isTrue();
    back.close();
    node.advance(seconds(50));
    isFull = false;
    node.advance(seconds(55));
    assertThat(seen).doesNotContain("leave ann");
    node.advance(seconds(10));
    assertThat(seen).contains("leave ann");
  }

  @Test
  void newPlayersAreNotLedIntoAPausedRoom() {
    TestRoom room = join(counter());
    CompletableFuture<Void> hung = new CompletableFuture<>();
    disk = hung;
    room.send(ADD, 1);
    node.advance(seconds(5));
    disk = completedFuture(null);
    assertThat(login("bob").joinOrCreate("game").id()).isNotEqualTo(room.id());
    hung.complete(null);
  }

  @Test
  void aRoomThatNeverGotARecordHasNoneToFinish() {
    builder.set("records.max_suspension", "1m");
    join(counter());
    double services = node.metric("services");
    isFull = true;
    assertThat(ann.request(ROOMS, CREATE, Map.of("kind", "game")).code()).isNotEqualTo(200);
    node.advance(seconds(64));
    assertThat(reasons()).containsExactly("suspended");
    assertThat(heard).isEmpty();
    assertThat(node.metric("services")).isEqualTo(services);
  }

  @ParameterizedTest
  @CsvSource({"0, 256", "1048576, 4"})
  void aRoomRunsOnlySoFarAheadOfTheJournal(int bytesAStep, int steps) {
    builder.set("records.hold", "1m");
    int[] ticks = {0};
    more =
        room ->
            onTick =
                () -> {
                  ticks[0]++;
                  room.record(1, new byte[bytesAStep]);
                };
    join(counter().tickHertz(100));
    node.settle();
    disk = new CompletableFuture<>();
    ticks[0] = 0;

    node.advance(seconds(10));
    assertThat(ticks[0]).isEqualTo(steps);

    disk.complete(null);
    node.advance(ms(50));
    assertThat(ticks[0]).isGreaterThan(steps);
  }

  @Test
  void aRecorderThatIsNotTheJournalListens() throws IOException {
    TestRoom room = join(counter());
    room.request(FINISH, null);
    assertThat(recordNames()).containsExactly("game-" + room.id() + ".rec");
    node.verify(node.records().get(0));
  }

  @Test
  void aMatchesTimeBeginsWhenItsOpeningIsRecorded() {
    more = room -> room.timers().after(seconds(1), room::finish);
    join(counter());
    node.advance(seconds(2));
    reports.clear();
    disk = new CompletableFuture<>();
    int created = ann.send(ROOMS, CREATE, Map.of("kind", "game"));
    node.advance(seconds(2));
    disk.complete(null);
    assertThat(ann.await(created).code()).isEqualTo(200);
    node.advance(ms(900));
    assertThat(reasons()).isEmpty();
    node.advance(ms(200));
    assertThat(reasons()).containsExactly("finished");
  }
}
