package dev.tactus.example.arena;

import static java.util.concurrent.CompletableFuture.completedStage;

import dev.tactus.api.Player;
import dev.tactus.api.room.RoomClosed;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.store.Leaderboard;
import dev.tactus.api.store.Leaderboard.Standing;
import dev.tactus.api.store.Store;
import dev.tactus.example.arena.Arena.Outcome;
import dev.tactus.example.arena.Arena.Pilot;
import dev.tactus.example.arena.Arena.Score;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps each player's best score in the store, and shows the highest. */
final class HighScores implements Service {
  static final int TYPE = 2010;
  static final int TOP = 1;

  private static final int PLACES = 5;

  /** The part of {@link RoomClosed} that matters here; an abandoned match has no outcome. */
  record Report(@Nullable Outcome outcome) {}

  record Top(List<Score> scores) {}

  private final Store store;
  private final Leaderboard board;

  HighScores(ServiceContext context) {
    store = context.store();
    board = store.leaderboard("best");
    context.on(RoomClosed.METHOD, Report.class, call -> call.replyWith(save(call.data())));
    context.route(
        TYPE,
        TOP,
        Void.class,
        request -> request.replyWith(board.top(PLACES).thenCompose(this::named)));
  }

  private CompletionStage<?> save(Report report) {
    CompletionStage<?> saved = completedStage(null);
    for (Score score : report.outcome() == null ? List.<Score>of() : report.outcome().scores()) {
      Player player = score.player();
      if (player != null && score.score() > 0) {
        saved =
            saved
                .thenCompose(done -> store.ofPlayer(player).put("pilot", new Pilot(score.name())))
                .thenCompose(done -> board.submit(player, score.score()));
      }
    }
    return saved;
  }

  private CompletionStage<Top> named(List<Standing> standings) {
    CompletionStage<Stream<Score>> scores = completedStage(Stream.empty());
    for (Standing standing : standings) {
      scores =
          scores.thenCombine(scoreOf(standing), (all, one) -> Stream.concat(all, Stream.of(one)));
    }
    return scores.thenApply(all -> new Top(all.toList()));
  }

  private CompletionStage<Score> scoreOf(Standing standing) {
    return store
        .ofPlayer(standing.player())
        .get("pilot", Pilot.class)
        .thenApply(pilot -> pilot.orElse(new Pilot("")).name())
        .thenApply(name -> new Score(standing.player(), name, (int) standing.score()));
  }
}
