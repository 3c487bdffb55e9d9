package dev.tactus.store.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.api.Player;
import dev.tactus.api.store.Leaderboard.Standing;
import dev.tactus.spi.store.GroupId;
import dev.tactus.spi.store.StoreBackend;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Leaderboards. */
abstract class BoardChecks extends Checks {
  BoardChecks(Supplier<StoreBackend> backends) {
    super(backends);
  }

  @Test
  void aPlayerKeepsTheirBestScore() {
    assertThat(done(store().submitScore(BOARD, ANN, -5))).isEqualTo(-5);
    assertThat(done(store().submitScore(BOARD, ANN, 9))).isEqualTo(9);
    assertThat(done(store().submitScore(BOARD, ANN, 2))).isEqualTo(9);

    assertThat(done(store().top(BOARD, 9))).containsExactly(new Standing(1, ANN, 9));
  }

  @Test
  void equalScoresGoByPlayerId() {
    Player zoe = new Player("zoe");
    store().submitScore(BOARD, BOB, 5);
    store().submitScore(BOARD, zoe, 6);
    store().submitScore(BOARD, ANN, 5);

    assertThat(done(store().top(BOARD, 2)))
        .containsExactly(new Standing(1, zoe, 6), new Standing(2, ANN, 5));
    assertThat(done(store().around(BOARD, BOB, 1)))
        .containsExactly(new Standing(2, ANN, 5), new Standing(3, BOB, 5));
    assertThat(done(store().around(BOARD, ANN, 0))).containsExactly(new Standing(2, ANN, 5));
    assertThat(done(store().top(BOARD, 0))).isEmpty();
  }

  @Test
  void thereIsNoPlaceWithoutAScore() {
    GroupId other = new GroupId("other", GroupId.Scope.LEADERBOARD, BOARD.name());
    done(store().submitScore(BOARD, ANN, 1));

    assertThat(done(store().around(BOARD, BOB, 5))).isEmpty();
    assertThat(done(store().around(other, ANN, 5))).isEmpty();
    assertThat(done(store().top(other, 5))).isEmpty();
  }

  @Test
  void scoresAreExactUpToTheirLimit() {
    long limit = 1L << 53;
    store().submitScore(BOARD, ANN, limit - 1);
    store().addScore(BOARD, ANN, 1, null);
    store().addScore(BOARD, BOB, -limit, null);

    assertConflict(store().addScore(BOARD, ANN, 1, null));
    assertConflict(store().addScore(BOARD, BOB, -1, null));
    assertThat(done(store().top(BOARD, 9)))
        .containsExactly(new Standing(1, ANN, limit), new Standing(2, BOB, -limit));
  }

  @Test
  void ranksStayRightWhileALargeBoardGrowsShiftsAndShrinks() {
    Random random = new Random(7);
    Model model = new Model(rig::now);
    List<Player> players = IntStream.range(0, 4000).mapToObj(i -> new Player("p" + i)).toList();
    for (int spread : new int[] {50, 100_000, 10}) {
      for (Player player : players) {
        long points = random.nextInt(spread);
        model.addScore(BOARD, player, points, null);
        store().addScore(BOARD, player, points, null);
      }
      assertSomeRanks(model, players, random);
    }
    for (Player player : players.subList(300, players.size())) {
      model.erase(player);
      store().erase(player);
    }
    assertSomeRanks(model, players.subList(0, 300), random);
  }

  private void assertSomeRanks(Model model, List<Player> players, Random random) {
    assertThat(done(store().top(BOARD, 1000))).isEqualTo(model.top(BOARD, 1000));
    for (int i = 0; i < 30; i++) {
      Player player = players.get(random.nextInt(players.size()));
      assertThat(done(store().around(BOARD, player, 3))).isEqualTo(model.around(BOARD, player, 3));
    }
  }
}
