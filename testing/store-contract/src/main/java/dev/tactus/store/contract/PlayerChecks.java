package dev.tactus.store.contract;

import static dev.tactus.store.contract.Changes.increment;
import static dev.tactus.store.contract.Changes.put;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.api.store.Leaderboard.Standing;
import dev.tactus.spi.store.GroupId;
import dev.tactus.spi.store.StoreBackend;
import dev.tactus.spi.store.StoreBackend.PlayerData;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** Exporting and erasing. */
abstract class PlayerChecks extends Checks {
  private static final GroupId NAMESAKE = new GroupId("game", GroupId.Scope.NAMED, ANN.id());

  PlayerChecks(Supplier<StoreBackend> backends) {
    super(backends);
  }

  private void fill() {
    once("welcome", groupOf("game", ANN), increment("coins", 5));
    write(groupOf("chat", ANN), put("name", "\"Ann\""));
    write(groupOf("game", BOB), put("coins", "1"));
    write(NAMESAKE, put("members", "3"));
    done(store().submitScore(BOARD, ANN, 9));
    done(store().submitScore(BOARD, BOB, 4));
    done(store().submitScore(new GroupId("race", GroupId.Scope.LEADERBOARD, "laps"), ANN, 2));
  }

  @Test
  void anExportHasAPlayersKeysAndScoresInEveryNamespace() {
    fill();

    assertThat(done(store().export(ANN)))
        .isEqualTo(
            Map.of(
                "game", new PlayerData(Map.of("coins", "5"), Map.of("best", 9L)),
                "chat", new PlayerData(Map.of("name", "\"Ann\""), Map.of()),
                "race", new PlayerData(Map.of(), Map.of("laps", 2L))));
  }

  @Test
  void erasingTakesAllOfAPlayerAndNothingElse() {
    fill();
    long before = revision(groupOf("game", ANN), "coins");

    done(store().erase(ANN));

    assertThat(done(store().export(ANN))).isEmpty();
    assertThat(done(store().groups("game", GroupId.Scope.PLAYER, "", 9))).containsExactly("bob");
    assertThat(done(store().around(BOARD, BOB, 1))).containsExactly(new Standing(1, BOB, 4));
    assertThat(json(NAMESAKE, "members")).contains("3");
    once("welcome", groupOf("game", ANN), increment("coins", 2));
    assertThat(json(groupOf("game", ANN), "coins")).contains("2");
    assertThat(revision(groupOf("game", ANN), "coins")).isGreaterThan(before);
  }
}
