package dev.tactus.core.store;

import dev.tactus.api.Player;
import dev.tactus.api.store.Leaderboard;
import dev.tactus.spi.store.GroupId;
import dev.tactus.spi.store.StoreBackend;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/** A leaderboard, through one service's or room's channel. */
record TypedLeaderboard(StoreChannel channel, GroupId id) implements Leaderboard {
  record Standings(List<Standing> standings) {}

  @Override
  public CompletionStage<Long> submit(Player player, long score) {
    List<Object> description =
        List.of("submit", id, StoreLimits.player(player), StoreLimits.score(score));
    return channel.run(
        new Operation<>(
            id, description, true, Long.class, backend -> backend.submitScore(id, player, score)));
  }

  @Override
  public CompletionStage<Long> add(Player player, long points) {
    List<Object> description =
        List.of("add", id, StoreLimits.player(player), StoreLimits.score(points));
    String key = channel.keyFor(StoreChannel.subject(id, player.id()));
    return channel.run(
        new Operation<>(
            id,
            description,
            true,
            Long.class,
            backend -> backend.addScore(id, player, points, key)));
  }

  @Override
  public CompletionStage<List<Standing>> top(int count) {
    return read(
        List.of("top", id, StoreLimits.count("A page's size", count)),
        backend -> backend.top(id, count));
  }

  @Override
  public CompletionStage<List<Standing>> around(Player player, int reach) {
    return read(
        List.of("around", id, player, StoreLimits.count("The reach", reach)),
        backend -> backend.around(id, player, reach));
  }

  private CompletionStage<List<Standing>> read(
      List<Object> description, Function<StoreBackend, CompletionStage<List<Standing>>> work) {
    return channel
        .run(
            new Operation<>(
                id,
                description,
                false,
                Standings.class,
                work.andThen(found -> found.thenApply(Standings::new))))
        .thenApply(Standings::standings);
  }
}
