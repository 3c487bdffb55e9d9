package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tactus.api.Player;
import dev.tactus.api.room.Room;
import dev.tactus.api.room.RoomContext;
import dev.tactus.api.room.RoomRef;
import dev.tactus.api.room.RoomType;
import dev.tactus.api.service.Call;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Crosses the limits of a room that docs/reference/limits.md lists. */
class RoomLimitsTest extends RecordFixture {
  /** Has a room do something again and again in one step, and gives the count and what ended it. */
  private String repeatUntilRefused(Consumer<RoomContext> action) {
    start(
        kind(room ->
                room.answer(
                    1,
                    Void.class,
                    (player, none) -> {
                      int done = 0;
                      try {
                        for (; done < 200_000; done++) {
                          action.accept(room);
                        }
                        return "never refused";
                      } catch (RuntimeException refusal) {
                        return done + ": " + refusal.getMessage();
                      }
                    }))
            .tickHertz(1)
            .unrecorded());
    return login("ann").joinOrCreate("game").request(1, null, String.class);
  }

  /**
   * Sends them all between two ticks, and counts them by the tick that took each, or the refusal.
   */
  private Collection<Long> sendAtOnce(int count, String text) {
    builder.set("limits.requests_in_flight", "20000");
    start(
        kind(room -> room.answer(1, String.class, (player, any) -> room.tick()))
            .tickHertz(1)
            .unrecorded());
    TestClient ann = login("ann");
    TestRoom room = ann.joinOrCreate("game");
    List<Integer> sent = Stream.generate(() -> room.send(1, text)).limit(count).toList();
    return sent.stream()
        .map(ann::await)
        .map(reply -> reply.code() == 200 ? "tick " + reply.data(Long.class) : refusal(reply))
        .peek(seen::add)
        .collect(
            Collectors.groupingBy(outcome -> outcome, LinkedHashMap::new, Collectors.counting()))
        .values();
  }

  @Test
  void aMessageOrASeatsDataMayNotBeTooLarge() {
    builder.set("limits.max_room_message_bytes", "200");
    start(kind(room -> room.on(1, String.class, (player, text) -> {})).joinData(String.class));
    TestRoom room = login("ann").create("game", null, "x".repeat(100));
    Map<String, String> largeSeat = Map.of("room", room.id(), "join", "x".repeat(201));

    assertThat(refusal(room.request(1, "x".repeat(201)))).isEqualTo("400 too_large");
    assertThat(refusal(login("bob").request(ROOMS, JOIN, largeSeat))).isEqualTo("400 too_large");
    assertThat(room.request(1, "x".repeat(100)).code()).isEqualTo(200);
  }

  @Test
  void inputsPastTheMailboxAreRefused() {
    builder.set("limits.mailbox", "64");

    assertThat(sendAtOnce(70, "")).containsExactly(64L, 6L);
    assertThat(seen).endsWith("503 overloaded");
  }

  @Test
  void aStepTakesTenThousandInputs() {
    assertThat(sendAtOnce(10_001, "")).containsExactly(10_000L, 1L);
    assertThat(seen).doesNotContain("503 overloaded");
  }

  @Test
  void aStepTakesNoInputPastAMebibyte() {
    assertThat(sendAtOnce(6, "x".repeat(250_000))).containsExactly(5L, 1L);
    assertThat(seen).doesNotContain("503 overloaded");
  }

  @Test
  void outputsOfAStep() {
    Player absent = new Player("absent");

    assertThat(repeatUntilRefused(room -> room.send(absent, 1, null)))
        .isEqualTo("100000: a step has at most 100000 outputs");
  }

  @Test
  void timers() {
    assertThat(repeatUntilRefused(room -> room.timers().after(RoomType.FOREVER, () -> {})))
        .isEqualTo("100000: a room has at most 100000 timers");
  }

  @Test
  void openCalls() {
    serviceSetUp = main -> main.on("ping", Void.class, Call::reply);

    assertThat(repeatUntilRefused(room -> room.call("main", "ping", null, Void.class)))
        .isEqualTo("10000: The room awaits 10000 results.");
  }

  @Test
  void labelsAndFramesHaveASize() {
    start(
        kind(
            room -> {
              room.on(
                  1,
                  Integer.class,
                  (player, bytes) -> room.label("x".repeat(bytes - "\"\"".length())));
              room.on(2, Integer.class, (player, bytes) -> room.record(1, new byte[bytes]));
            }));
    TestRoom room = login("ann").joinOrCreate("game");

    assertThat(room.request(1, 1024).code()).isEqualTo(200);
    assertThat(room.request(1, 1025).message()).contains("at most 1024 bytes");
    assertThat(room.request(2, 1 << 20).code()).isEqualTo(200);
    assertThat(room.request(2, (1 << 20) + 1).message()).contains("at most 1048576 bytes");
  }

  @Test
  void tooLargeASnapshotIsSkipped() {
    byte[] state = new byte[32 << 20];
    start(
        kind(
            room -> {
              room.on(1, Void.class, (player, none) -> {});
              room.snapshots(seconds(1), Object.class, () -> state, saved -> {});
            }));
    TestRoom room = login("ann").joinOrCreate("game");
    node.advance(seconds(1));

    assertThat(room.request(1, null).code()).isEqualTo(200);
    assertThat(logged("The snapshot of room")).hasSize(1);
    assertThat(node.records().get(0).toFile().length()).isLessThan(10_000);
    assertThat(room.closedReason()).isEmpty();
  }

  @Test
  void aSeatForgetsItsOldestKey() {
    start(counter());
    TestClient ann = login("ann");
    ann.joinOrCreate("game");
    IntFunction<Long> addOnce = key -> ann.request(1003, ADD, 1, "k" + key).data(Total.class).sum();
    assertThat(IntStream.rangeClosed(1, 65).mapToObj(addOnce)).endsWith(65L);

    assertThat(addOnce.apply(2)).isEqualTo(2);
    assertThat(addOnce.apply(1)).isEqualTo(66);
  }

  @Test
  void aListHasTheOldestRooms() {
    start(kind().unrecorded());
    TestClient ann = login("ann");
    List<String> ids =
        Stream.generate(() -> ann.create("game", null, null).id()).limit(201).toList();

    assertThat(listed(ann).findValuesAsText("room")).isEqualTo(ids.subList(0, 200));
  }

  @Test
  void aRoomsKeyHasALength() {
    start(kind());
    IntFunction<Reply> withKeyOf =
        length ->
            asService(
                main ->
                    main.rooms()
                        .getOrCreate("game", "k".repeat(length), null)
                        .thenApply(RoomRef::id));

    assertThat(withKeyOf.apply(512).code()).isEqualTo(200);
    assertThat(refusal(withKeyOf.apply(513))).isEqualTo("400 bad_data");
  }

  @Test
  void spectatorsPastTheKindsNumberAreRefused() {
    start(kind().maxSpectators(1));
    String room = login("ann").joinOrCreate("game").id();
    login("bob").spectate(room);

    assertThat(refusal(login("cat").request(ROOMS, JOIN, Map.of("room", room, "spectate", true))))
        .isEqualTo("409 room_full");
  }

  @Test
  void aKindsSettingsHaveRanges() {
    assertThatThrownBy(() -> kind().maxPlayers(10_001)).hasMessageContaining("to 10000,");
    assertThatThrownBy(() -> kind().maxSpectators(100_001)).hasMessageContaining("to 100000,");
    assertThatThrownBy(() -> kind().tickHertz(1001)).hasMessageContaining("to 1000,");
    assertThatThrownBy(() -> kind().syncEvery(1001)).hasMessageContaining("to 1000,");
    assertThatThrownBy(() -> RoomType.of("k".repeat(65), room -> new Room() {}))
        .hasMessageContaining("up to 64");
  }

  @Test
  void tooLargeAnAssetKeepsItsPluginOut(@TempDir Path folder) throws IOException {
    Path map = folder.resolve("map.bin");
    try (RandomAccessFile sparse = new RandomAccessFile(map.toFile(), "rw")) {
      sparse.setLength((64 << 20) + 1);
    }

    assertThatThrownBy(() -> start(kind().asset("map", map)))
        .hasMessageContaining("the asset map is over 64 MiB");
  }
}
