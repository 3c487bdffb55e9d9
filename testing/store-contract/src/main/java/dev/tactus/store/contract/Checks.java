package dev.tactus.store.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.spi.store.Change;
import dev.tactus.spi.store.Commit;
import dev.tactus.spi.store.Entry;
import dev.tactus.spi.store.GroupId;
import dev.tactus.spi.store.StoreBackend;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** What the checks of each topic share: a fresh backend, and calls to it that wait. */
abstract class Checks {
  static final Player ANN = new Player("ann");
  static final Player BOB = new Player("bob");
  static final GroupId GUILD = new GroupId("game", GroupId.Scope.NAMED, "guild");
  static final GroupId BOARD = new GroupId("game", GroupId.Scope.LEADERBOARD, "best");

  final Rig rig;

  Checks(Supplier<StoreBackend> backends) {
    this.rig = new Rig(backends);
  }

  @BeforeEach
  final void open() throws IOException {
    rig.reopen();
  }

  @AfterEach
  final void close() {
    rig.close();
  }

  final StoreBackend store() {
    return rig.backend();
  }

  static GroupId groupOf(String namespace, Player player) {
    return new GroupId(namespace, GroupId.Scope.PLAYER, player.id());
  }

  static <T> T done(CompletionStage<T> stage) {
    return stage.toCompletableFuture().copy().orTimeout(1, TimeUnit.MINUTES).join();
  }

  static void assertConflict(CompletionStage<?> stage) {
    assertThatExceptionOfType(CompletionException.class)
        .isThrownBy(() -> done(stage))
        .havingCause()
        .isInstanceOfSatisfying(
            TactusException.class, refusal -> assertThat(refusal.code()).isEqualTo(409));
  }

  final Commit write(GroupId group, Change... changes) {
    return done(store().write(group, List.of(changes), null));
  }

  final Commit once(String idempotencyKey, GroupId group, Change... changes) {
    return done(store().write(group, List.of(changes), idempotencyKey));
  }

  final Optional<String> json(GroupId group, String key) {
    return done(store().read(group, key)).map(Entry::json);
  }

  /** 0 for no value. */
  final long revision(GroupId group, String key) {
    return done(store().read(group, key)).map(Entry::revision).orElse(0L);
  }

  final List<String> keys(GroupId group) {
    return done(store().keys(group, "", 1000));
  }
}
