package dev.tactus.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.api.PluginContext;
import dev.tactus.api.room.Room;
import dev.tactus.api.room.RoomProvider;
import dev.tactus.api.room.RoomType;
import dev.tactus.spi.admin.PluginControl;
import dev.tactus.spi.admin.RecordControl;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A build that is loaded for a record stays for as long as it is used, and no longer. */
class OldBuildsTest {
  private static final Duration UNUSED = Duration.ofSeconds(15);

  /** Every generation that has been loaded. Holding them keeps the unloaded ones listed. */
  private final List<PluginContext> loads = new ArrayList<>();

  private TestNode node;
  private TestRoom room;

  private RoomProvider build(String map) {
    return plugin -> {
      loads.add(plugin);
      return List.of(
          RoomType.of(
                  "maze",
                  maze -> {
                    maze.on(1, Void.class, (player, none) -> maze.finish());
                    return new Room() {};
                  })
              .asset("map", map.getBytes(UTF_8))
              .keepSeat(RoomType.FOREVER));
    };
  }

  private long unloaded() {
    return loads.get(1).platform().plugins().list().stream()
        .flatMap(plugin -> plugin.generations().stream())
        .filter(generation -> generation.phase() == PluginControl.Phase.UNLOADED)
        .count();
  }

  private RecordControl records() {
    return loads.get(1).platform().node().records();
  }

  private String finishTheMatch() throws IOException {
    room.request(1, null);
    node.advance(UNUSED);
    assertThat(unloaded()).isOne();
    return records().list("", 0, 1).get(0).name();
  }

  @BeforeEach
  void beginAMatchAndReplaceItsBuild() {
    node = TestNode.builder().plugin("game", build("old")).start();
    room = node.login("ann").joinOrCreate("maze");
    node.reload("game", build("new"));
  }

  @AfterEach
  void close() {
    node.close();
  }

  @Test
  void forAVerification() throws IOException {
    CompletableFuture<RecordControl.Verification> verdict =
        records().verify(finishTheMatch()).toCompletableFuture();
    node.advance(UNUSED);

    assertThat(verdict).isCompleted();
    assertThat(unloaded()).isEqualTo(2);
  }

  @Test
  void forAPlayback() throws IOException {
    records().playback(finishTheMatch(), Optional.empty());

    node.advance(UNUSED);
    assertThat(unloaded()).as("while the playback waits for its viewer").isOne();
    node.advance(Duration.ofSeconds(90));
    assertThat(unloaded()).isEqualTo(2);
  }

  @Test
  void forARecoveredMatch() {
    node.crash();
    loads.remove(0);
    double services = node.metric("services");
    node.advance(UNUSED);
    assertThat(unloaded()).isZero();

    node.login("ann").room(room.id()).request(1, null);
    node.advance(UNUSED);
    assertThat(unloaded()).isOne();
    assertThat(node.metric("services"))
        .as("without the room and its lobby")
        .isEqualTo(services - 2);
  }
}
