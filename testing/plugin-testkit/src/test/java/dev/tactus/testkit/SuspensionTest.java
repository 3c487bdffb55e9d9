package dev.tactus.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tactus.api.room.RoomClosed;
import dev.tactus.api.room.RoomType;
import dev.tactus.spi.admin.RoomControl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Matches that can't go on, on the real recorder. */
class SuspensionTest extends RecordFixture {
  private static final int DIE = 9;

  private final Map<Path, byte[]> atDeath = new HashMap<>();
  private TestClient ann;
  private TestRoom room;
  private Path record;
  private boolean isOutOfMemory;

  private void play(RoomType kind) {
    builder.set("tick_hertz", "0");
    start(kind);
    ann = login("ann");
    room = ann.joinOrCreate("game");
    room.request(ADD, 5);
    record = node.records().get(0);
  }

  private void loginAgain() {
    ann = login("ann");
    room = ann.room(room.id());
  }

  private Reply admin(Function<RoomControl, CompletionStage<?>> order) {
    return asService(main -> main.adopt(order.apply(main.plugin().platform().node().rooms())));
  }

  private List<String> causes() {
    List<String> causes = new ArrayList<>();
    admin(
        rooms -> {
          rooms.suspended().forEach(one -> causes.add(one.kind() + ": " + one.cause()));
          return completedFuture(null);
        });
    return causes;
  }

  /** A record that isn't where it was can't be synced, so each turn's write fails. */
  private void setDiskFailing(boolean fails) throws IOException {
    Path away = record.resolveSibling("away");
    Files.move(fails ? record : away, fails ? away : record);
  }

  private void playUntilTheDiskFails() throws IOException {
    builder.set("plugins.recorder.sync", "true");
    play(counter());
    setDiskFailing(true);
    room.send(ADD, 100);
    node.advance(seconds(5));
  }

  @Test
  void aCloseIsToldOnlyOnceTheRecordHasItAndNoRestartUndoesIt() throws IOException {

    playUntilTheDiskFails();
    Files.createDirectory(record);
    assertThat(causes()).singleElement().asString().startsWith("game: its record can't be written");

    assertThat(refusal(admin(rooms -> rooms.close(room.id())))).isEqualTo("409 suspended");
    node.advance(Duration.ofMinutes(5));
    assertThat(room.closedReason()).isEmpty();
    assertThat(reasons()).isEmpty();

    Files.delete(record);
    setDiskFailing(false);
    node.advance(seconds(31));
    assertThat(room.closedReason()).contains("operator");
    assertThat(reports)
        .extracting(RoomClosed::reason, RoomClosed::players)
        .containsExactly(tuple("operator", List.of(ann.player())));
    node.crash();
    assertThat(login("ann").roomsAtLogin()).isEmpty();
    assertThat(causes()).isEmpty();
    node.verify(node.records().get(0));
  }

  @Test
  void aRetryRestoresTheMatchFromItsRecordAndTheSeatsAreKeptMeanwhile() throws IOException {
    playUntilTheDiskFails();
    assertThat(refusal(admin(rooms -> rooms.retry(room.id())))).isEqualTo("409 suspended");
    loginAgain();
    assertThat(ann.roomsAtLogin()).containsExactly(room.id());
    assertThat(room.isPaused()).isTrue();
    assertThat(refusal(room.request(ADD, 1))).isEqualTo("503 paused");
    assertThat(refusal(tryJoin(login("bob"), room.id()))).isEqualTo("503 paused");
    node.advance(Duration.ofMinutes(5));

    setDiskFailing(false);
    assertThat(admin(rooms -> rooms.retry(room.id())).code()).isEqualTo(200);
    assertThat(room.isPaused()).isFalse();
    assertThat(room.request(ADD, 1, Total.class).sum()).isEqualTo(6);
    assertThat(refusal(admin(rooms -> rooms.retry(room.id())))).isEqualTo("404 no_room");
  }

  private String tryJoinOrCreate(Map<String, String> options) {
    return refusal(ann.request(ROOMS, JOIN_OR_CREATE, Map.of("kind", "game", "options", options)));
  }

  @Test
  void joinOrCreateIsRefusedWhileTheMatchIsSuspendedAndThenLeadsBackToIt() throws IOException {
    playUntilTheDiskFails();
    assertThat(tryJoinOrCreate(Map.of())).isEqualTo("503 paused");
    admin(rooms -> rooms.retry(room.id()));
    assertThat(tryJoinOrCreate(Map.of())).isEqualTo("503 paused");

    setDiskFailing(false);
    assertThat(tryJoinOrCreate(Map.of())).isEqualTo("503 paused");
    assertThat(ann.joinOrCreate("game", Map.of("mode", "team"), null).id()).isNotEqualTo(room.id());
    admin(rooms -> rooms.retry(room.id()));
    assertThat(ann.joinOrCreate("game").id()).isEqualTo(room.id());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void joinOrCreatePassesOverAMatchThatIsSuspendedForFiveMinutes(boolean isUnloaded)
      throws IOException {
    playUntilTheDiskFails();
    if (isUnloaded) {
      admin(rooms -> rooms.retry(room.id()));
    }
    node.advance(seconds(280));
    assertThat(tryJoinOrCreate(Map.of())).isEqualTo("503 paused");
    node.advance(seconds(30));
    assertThat(ann.joinOrCreate("game").id()).isNotEqualTo(room.id());
  }

  @Test
  void aMatchWhoseRecordWasDeletedCanBeClosed() throws IOException {
    playUntilTheDiskFails();
    assertThat(admin(rooms -> rooms.close(room.id())).code()).isEqualTo(200);
    assertThat(room.closedReason()).contains("operator");
    assertThat(reasons()).containsExactly("operator");
  }

  /**
   * Starts a match that the next start has no build for, since its record then names another kind.
   */
  private void loseTheBuild() {
    play(counter().keepSeat(RoomType.FOREVER));
    TestClient bob = login("bob");
    bob.join(room.id()).leave();
    node.crash(
        () ->
            edit(
                record,
                bytes ->
                    new String(bytes, ISO_8859_1)
                        .replaceFirst("game", "gone")
                        .getBytes(ISO_8859_1)));
    loginAgain();
  }

  @Test
  void aMatchWaitsForAMissingBuild() {
    loseTheBuild();
    node.advance(Duration.ofHours(23));
    assertThat(causes()).singleElement().asString().startsWith("gone: ");
    assertThat(ann.roomsAtLogin()).containsExactly(room.id());
    assertThat(login("bob").roomsAtLogin()).isEmpty();
    assertThat(room.isPaused()).isTrue();

    edit(
        record,
        bytes -> new String(bytes, ISO_8859_1).replaceFirst("gone", "game").getBytes(ISO_8859_1));
    node.advance(seconds(31));
    assertThat(room.isPaused()).isFalse();
    assertThat(room.request(ADD, 1, Total.class).sum()).isEqualTo(6);
  }

  @Test
  void aMatchClosesAfterADayInSuspension() {
    loseTheBuild();
    node.advance(Duration.ofHours(24).minusSeconds(1));
    assertThat(room.closedReason()).isEmpty();
    node.advance(seconds(2));
    assertThat(room.closedReason()).contains("suspended");
    assertThat(recordNames()).containsExactly("gone-" + room.id() + ".rec");
  }

  @Test
  void aCloseThatTheRecordHasIsReportedAfterACrash() throws IOException {
    playUntilTheDiskFails();
    admin(rooms -> rooms.retry(room.id()));
    setDiskFailing(false);
    Path finished = record.resolveSibling("game-" + room.id() + ".rec");
    admin(rooms -> rooms.close(room.id()));
    node.crash(() -> assertThat(finished.toFile().renameTo(record.toFile())).isTrue());
    assertThat(reasons()).containsExactly("operator", "operator");
    assertThat(finished).exists();
    assertThat(login("ann").roomsAtLogin()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 20})
  void aStepThatRunsOutOfMemoryIsNotRecorded(int hertz) {
    builder.verifyMatches();

    more =
        room ->
            room.answer(
                DIE,
                Void.class,
                (player, none) -> {
                  if (isOutOfMemory) {
                    throw new IllegalStateException(
                        "wrapped", new OutOfMemoryError("Direct buffer memory"));
                  }
                  return true;
                });
    play(counter().tickHertz(hertz));
    List<Throwable> uncaught = new ArrayList<>();
    Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> uncaught.add(failure));
    isOutOfMemory = true;
    try {
      assertThat(room.request(DIE, null).code()).isEqualTo(504);
    } finally {
      isOutOfMemory = false;
      Thread.currentThread().setUncaughtExceptionHandler(null);
    }
    assertThat(uncaught).singleElement().isInstanceOf(OutOfMemoryError.class);

    node.crash();
    loginAgain();
    assertThat(room.request(ADD, 1, Total.class).sum()).isEqualTo(6);
    assertThat(reasons()).isEmpty();
  }

  /** Keeps the files as they are now, which is how a death in this step would leave them. */
  private void die() {
    Stream.of(record, record.getParent().resolveSibling("crash-marks"))
        .filter(Files::exists)
        .forEach(file -> edit(file, bytes -> atDeath.merge(file, bytes, (old, now) -> now)));
  }

  private void restartAfterDeath() {
    node.crash(() -> atDeath.forEach((file, bytes) -> edit(file, later -> bytes)));
  }

  @Test
  void aMatchWhoseFarTimerKillsTheProcessIsSuspendedForLongerEachTime() {
    more = room -> room.timers().after(Duration.ofHours(2), this::die);
    play(counter().keepSeat(RoomType.FOREVER));
    Duration holdAndTimer = Duration.ofHours(2).plusSeconds(10);
    for (int deaths = 0; deaths < 4; deaths++) {
      assertThat(causes()).isEmpty();
      node.advance(holdAndTimer);
      restartAfterDeath();
    }
    for (Duration wait : List.of(Duration.ofMinutes(15), Duration.ofHours(1))) {
      node.advance(wait.minusSeconds(1));
      assertThat(causes()).singleElement().asString().contains("has ended its process");
      node.advance(seconds(2));
      assertThat(causes()).isEmpty();
      node.advance(holdAndTimer);
      restartAfterDeath();
    }
    assertThat(reasons()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"59, true", "61, false"})
  void aRecoveredMatchIsWatchedForAnHour(int minutesLived, boolean isSuspended) {
    more = room -> room.on(DIE, Void.class, (player, none) -> die());
    play(counter().keepSeat(RoomType.FOREVER));
    node.crash();
    for (int lived : List.of(0, 0, minutesLived)) {
      loginAgain();
      node.advance(Duration.ofMinutes(lived));
      assertThat(room.request(DIE, null).code()).isEqualTo(200);
      restartAfterDeath();
    }
    assertThat(causes()).hasSize(isSuspended ? 1 : 0);
  }
}
