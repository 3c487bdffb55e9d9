package dev.tactus.core.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedStage;

import dev.tactus.api.Player;
import dev.tactus.api.store.Group;
import dev.tactus.api.store.Store;
import dev.tactus.api.store.Write;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.service.ServiceTask;
import dev.tactus.core.service.Stages;
import dev.tactus.core.store.Accounts;
import dev.tactus.core.store.Stores;
import dev.tactus.core.timer.Backoff;
import dev.tactus.core.value.Json;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the end of a match for each of its players, until their client is known to have it. It is
 * among the player's keys in the store, so any gate finds it, and it is erased with them. Runs on
 * the login service's turn.
 */
public final class MissedResults {
  private static final Logger LOG = LoggerFactory.getLogger("sessions");
  private static final Duration KEPT_FOR = Duration.ofDays(30);
  private static final int MOST_AT_ONCE = 100;
  private static final Backoff BACKOFF = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(30));

  private final ServiceCell cell;
  private final Store store;
  private final Accounts accounts;
  private final Sessions sessions;
  private final SessionDirectory directory;
  private final RoomRouter router;

  MissedResults(
      ServiceCell cell,
      Stores stores,
      Sessions sessions,
      SessionDirectory directory,
      RoomRouter router) {
    this.cell = cell;
    this.store = stores.of(cell, "results");
    this.accounts = new Accounts(stores.of(cell));
    this.sessions = sessions;
    this.directory = directory;
    this.router = router;
  }

  /** Keeps a room's closing push. A repeat changes nothing. Safe on any thread. */
  public CompletionStage<Void> keep(List<Player> players, PushMessage closed) {
    return ServiceTask.send(
        cell,
        Duration.ofMinutes(1),
        () -> Stages.all(players.stream().map(player -> keep(player, closed)).toList()));
  }

  private CompletionStage<?> keep(Player player, PushMessage closed) {
    String room = requireNonNull(closed.room());
    String data = new String(requireNonNull(closed.data()).json(), UTF_8);
    List<Write> write = List.of(Write.put(room, data).expiresIn(KEPT_FOR));
    return accounts
        .loginsOf(player)
        .thenCompose(
            // A player with no logins has been erased while the match went on.
            logins ->
                logins.isEmpty()
                    ? completedStage(false)
                    : store.ofPlayer(player).once(room).write(write))
        .thenRun(
            () -> {
              // They may have had it already, or have come back in the meantime.
              deliver(player);
              directory.deliverResultsElsewhere(player);
            });
  }

  /** The client has the pushes up to {@code seen}, so their results can go. Safe on any thread. */
  void onReceived(ClientConnection client, long seen) {
    Session session = client.session;
    if (session != null && session.confirm(client, seen)) {
      deliver(session);
    }
  }

  /** The rooms whose results wait for the player. Trouble here must not fail a login. */
  CompletionStage<List<String>> roomsFor(Player player) {
    return store.ofPlayer(player).keys("", MOST_AT_ONCE).exceptionally(unavailable -> List.of());
  }

  /** Pushes what waits for a player who is here, and deletes what they have. Safe on any thread. */
  public void deliver(Player player) {
    Optional.ofNullable(sessions.find(player)).ifPresent(this::deliver);
  }

  private void deliver(Session session) {
    Player player = session.player;
    cell.post(
        () ->
            BACKOFF.retry(
                cell.timers()::after,
                () ->
                    store
                        .ofPlayer(player)
                        .keys("", MOST_AT_ONCE)
                        .thenCompose(rooms -> Stages.inTurn(rooms, room -> deliver(session, room))),
                failure -> {
                  LOG.debug("The results of player {} can't be delivered yet", player, failure);
                  return session.client() != null;
                }));
  }

  private CompletionStage<?> deliver(Session session, String room) {
    Group results = store.ofPlayer(session.player);
    return results
        .get(room, String.class)
        .thenCompose(
            data -> {
              if (data.isPresent()) {
                PushMessage closed = pushOf(room, data.get());
                if (session.hasReceived(closed)) {
                  return results.delete(room);
                }
                if (session.pushClosed(closed)) {
                  router.onResultSent(session.player, room);
                }
              }
              return completedStage(null);
            });
  }

  private static PushMessage pushOf(String room, String data) {
    return new PushMessage(Protocol.ROOMS, Protocol.CLOSED, room, new Json(data.getBytes(UTF_8)));
  }
}
