package dev.tactus.core.routing;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tactus.api.Player;
import dev.tactus.core.link.Mesh;
import dev.tactus.core.link.RpcMethod;
import dev.tactus.core.lobby.Lobbies;
import dev.tactus.core.lobby.Lobby;
import dev.tactus.core.service.KeyedQueue;
import dev.tactus.core.value.RawData;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Says which node a "join or create" goes to. One node hands out all the free seats of a kind, so
 * that players who come together meet. It is only advice: the lobby that gets a player finds or
 * makes a room for them all the same.
 */
public final class JoinBalancer implements Mesh.Watcher {
  static final RpcMethod<Wish, Integer> DIRECT = RpcMethod.of("direct", Wish.class, Integer.class);

  /** A player who hasn't arrived by then no longer counts. */
  private static final Duration TRAVEL_TIME = Duration.ofSeconds(5);

  record Wish(String kind, String options, Player player) {}

  /** One pool's free seats by node, and the players who have been sent to take some. */
  private static final class Seats {
    final Map<Integer, Integer> free = new TreeMap<>();
    final Map<Player, Integer> sent = new HashMap<>();
    final Map<Integer, Integer> sentTo = new TreeMap<>();

    void onArrived(Player player) {
      Optional.ofNullable(sent.remove(player))
          .ifPresent(
              node ->
                  sentTo.computeIfPresent(node, (same, count) -> count == 1 ? null : count - 1));
    }

    /** Those past the free seats will fill new rooms, the last of which may have space. */
    boolean hasSpaceAt(int node, int roomSize) {
      int left = free.getOrDefault(node, 0) - sentTo.getOrDefault(node, 0);
      return left > 0 || left % roomSize != 0;
    }
  }

  private final Mesh mesh;
  private final Placement placement;
  private final Lobbies lobbies;
  private final KeyedQueue<VacancyReporter.Pool> queue = new KeyedQueue<>();
  private final Map<VacancyReporter.Pool, Seats> pools = new HashMap<>();

  private JoinBalancer(Mesh mesh, Placement placement, Lobbies lobbies) {
    this.mesh = mesh;
    this.placement = placement;
    this.lobbies = lobbies;
  }

  public static void serve(Mesh mesh, Placement placement, Lobbies lobbies) {
    JoinBalancer balancer = new JoinBalancer(mesh, placement, lobbies);
    mesh.answer(DIRECT, balancer::direct);
    mesh.on(VacancyReporter.REPORT, balancer::onReport);
    mesh.watch(balancer);
  }

  private void onReport(int node, VacancyReporter.Report report) {
    change(
        report.pool(),
        seats -> {
          seats.free.compute(
              node, (same, before) -> report.freeSeats() == 0 ? null : report.freeSeats());
          Optional.ofNullable(report.arrived()).ifPresent(seats::onArrived);
        });
  }

  private synchronized void change(VacancyReporter.Pool pool, Consumer<Seats> change) {
    Seats seats = pools.computeIfAbsent(pool, first -> new Seats());
    change.accept(seats);
    if (seats.free.isEmpty() && seats.sent.isEmpty()) {
      pools.remove(pool);
    }
  }

  @Override
  public synchronized void onLost(int node) {
    List.copyOf(pools.keySet()).forEach(pool -> change(pool, seats -> seats.free.remove(node)));
  }

  private CompletionStage<Integer> direct(Wish wish) {
    Lobby lobby = lobbies.require(wish.kind());
    int roomSize = lobby.kind().rules().maxPlayers();
    return lobby
        .ask(() -> completedFuture(lobby.termsOf(RawData.ofJson(wish.options()))))
        .thenApply(terms -> new VacancyReporter.Pool(wish.kind(), terms.toStringUtf8()))
        .thenCompose(pool -> queue.add(pool, () -> direct(pool, wish.player(), roomSize)));
  }

  private CompletionStage<Integer> direct(VacancyReporter.Pool pool, Player player, int roomSize) {
    Optional<Integer> known = nodeWithSpace(pool, player, roomSize);
    return (known.isPresent() ? completedFuture(known.get()) : placement.placeNew(pool.kind()))
        .thenApply(node -> send(pool, player, node));
  }

  private synchronized Optional<Integer> nodeWithSpace(
      VacancyReporter.Pool pool, Player player, int roomSize) {
    Seats seats = pools.getOrDefault(pool, new Seats());
    List<Integer> open = placement.nodesWith(pool.kind());
    return Stream.concat(
            Stream.ofNullable(seats.sent.get(player)),
            Stream.concat(seats.sentTo.keySet().stream(), seats.free.keySet().stream())
                .filter(node -> seats.hasSpaceAt(node, roomSize)))
        .filter(open::contains)
        .findFirst();
  }

  private int send(VacancyReporter.Pool pool, Player player, int node) {
    change(
        pool,
        seats -> {
          seats.onArrived(player);
          seats.sent.put(player, node);
          seats.sentTo.merge(node, 1, Integer::sum);
        });
    mesh.clock.after(TRAVEL_TIME, () -> change(pool, seats -> seats.onArrived(player)));
    return node;
  }
}
