package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.api.Player;
import dev.tactus.api.room.Room;
import dev.tactus.api.room.RoomContext;
import dev.tactus.api.room.RoomProvider;
import dev.tactus.api.room.RoomType;
import dev.tactus.api.store.Leaderboard.Standing;
import dev.tactus.api.store.Store;
import dev.tactus.testkit.StoreFixture.Wallet;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A room gets each result as bytes through its door, and its operations are repeated for it. */
class StoreInRoomTest extends NodeFixture {
  private static final Player ANN = new Player("ann");

  private Function<Store, CompletionStage<?>> work;
  private Path file;
  private TestRoom room;

  @BeforeEach
  void enterARoom() {
    RoomProvider provider =
        plugin -> {
          file = plugin.dataDir().resolveSibling("store-sqlite/store.db");
          return List.of(RoomType.of("vault", this::vault));
        };
    node = builder.plugin("game", provider).start();
    enterANewRoom();
  }

  private Room vault(RoomContext context) {
    context.on(1, Void.class, (player, none) -> note(work.apply(context.store())));
    return new Room() {};
  }

  private void enterANewRoom() {
    room = node.login("ann").create("vault", null, null);
  }

  private void inRoom(Function<Store, CompletionStage<?>> task) {
    work = task;
    room.request(1, null, Void.class);
    node.settle();
  }

  @Test
  void everyKindOfResultReachesTheRoom() {
    inRoom(store -> store.ofPlayer("ann").get("bank", Wallet.class));
    inRoom(store -> store.ofPlayer("ann").compareAndSet("bank", 0, new Wallet(1)));
    inRoom(store -> store.ofPlayer("ann").compareAndSet("bank", 0, new Wallet(9)));
    inRoom(store -> store.ofPlayer("ann").update("bank", Wallet.class, old -> old.plus(2)));
    inRoom(store -> store.ofPlayer("ann").increment("wins", Long.MAX_VALUE));
    inRoom(store -> store.ofPlayer("ann").keys("", 9));
    inRoom(store -> store.leaderboard("best").submit(ANN, 7));
    inRoom(store -> store.leaderboard("best").top(9));
    inRoom(
        store ->
            store
                .exportPlayer(new Player("ann"))
                .thenApply(all -> all.at("/game/scores").toString()));
    inRoom(
        store -> store.erasePlayer(new Player("ann")).thenCompose(erased -> store.players("", 9)));

    assertThat(seen)
        .containsExactly(
            Optional.empty(),
            true,
            false,
            new Wallet(3),
            Long.MAX_VALUE,
            List.of("bank", "wins"),
            7L,
            List.of(new Standing(1, ANN, 7)),
            "{\"best\":7}",
            List.of());
  }

  @Test
  void noTwoWritesShareAKeyAcrossRoomsOrRestarts() {
    Function<Store, CompletionStage<?>> count = store -> store.group("guild").increment("wins", 1);
    inRoom(count);
    inRoom(count);
    enterANewRoom();
    inRoom(count);
    assertThat(seen).containsExactly(1L, 2L, 3L);

    node.restart();
    seen.clear(); // The recovered rooms have noted their results again.
    enterANewRoom();
    inRoom(count);
    assertThat(seen).containsExactly(4L);
  }

  @Test
  void aWriteOutlastsAnOutageAndHappensOnce() throws SQLException {
    try (Connection outsider = DriverManager.getConnection("jdbc:sqlite:" + file);
        Statement lock = outsider.createStatement()) {
      lock.execute("BEGIN IMMEDIATE");
      inRoom(store -> store.group("guild").increment("coins", 5));
      node.advance(Duration.ofSeconds(20));
      assertThat(seen).isEmpty();
    }
    node.advance(Duration.ofSeconds(20));
    inRoom(store -> store.group("guild").get("coins", Long.class));

    assertThat(seen).containsExactly(5L, Optional.of(5L));
  }

  @Test
  void aRepeatedWriteDoesNotLandOnTopOfALaterOne() throws SQLException {
    try (Connection outsider = DriverManager.getConnection("jdbc:sqlite:" + file);
        Statement lock = outsider.createStatement()) {
      lock.execute("BEGIN IMMEDIATE");
      inRoom(store -> store.group("guild").put("motto", "old"));
    }
    inRoom(store -> store.group("guild").put("motto", "new"));
    node.advance(Duration.ofSeconds(20));
    inRoom(store -> store.group("guild").get("motto", String.class));

    assertThat(seen).containsExactly(null, null, Optional.of("new"));
  }

  @Test
  void whatSpansGroupsKeepsItsPlaceAmongThemInAnOutage() throws SQLException {
    try (Connection outsider = DriverManager.getConnection("jdbc:sqlite:" + file);
        Statement lock = outsider.createStatement()) {
      lock.execute("BEGIN IMMEDIATE");
      inRoom(store -> store.group("before").increment("wins", 1));
    }
    inRoom(store -> store.groups("", 9));
    inRoom(store -> store.group("after").increment("wins", 2));
    node.advance(Duration.ofSeconds(20));

    assertThat(seen).containsExactlyInAnyOrder(1L, List.of("before"), 2L);
  }
}
