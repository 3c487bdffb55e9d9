package dev.tactus.core.room;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.protobuf.ByteString;
import dev.tactus.api.Player;
import dev.tactus.core.cluster.Capabilities;
import dev.tactus.core.cluster.Lines;
import dev.tactus.core.cluster.Mesh;
import dev.tactus.core.cluster.Placement;
import dev.tactus.core.cluster.RpcMethod;
import dev.tactus.core.service.Capability;
import dev.tactus.core.value.RawData;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;

/**
 * Says which node a newcomer to a kind goes to. One node, the kind's head, hands out the free seats
 * of all, so that players who come together meet. It is only advice, and the head keeps it only
 * briefly: the lobby that gets a player finds or makes a room for them all the same. Safe on any
 * thread.
 */
final class JoinBalancer {
  /** After this long with no newcomer, all that were sent on have arrived, and a count is exact. */
  private static final Duration LULL = Duration.ofMillis(500);

  private static final Duration LONGEST_TRUST = Duration.ofSeconds(5);
  private static final Duration KEY_MEMORY = Duration.ofMinutes(1);

  private static final RpcMethod<Wish, Integer> DIRECT =
      RpcMethod.of("direct", Wish.class, Integer.class);
  private static final RpcMethod<Wish, Integer> VACANCIES =
      RpcMethod.of("vacancies", Wish.class, Integer.class);
  private static final RpcMethod<Wish, Boolean> HOLDS = RpcMethod.of("holds", Wish.class);
  private static final RpcMethod<Keyed, Integer> PLACE_ONCE =
      RpcMethod.of("place once", Keyed.class, Integer.class);

  record Wish(String kind, String options, Player player) {}

  private record Keyed(String kind, String key) {}

  private record Terms(String kind, ByteString shared) {}

  /**
   * The seats still to hand out on one set of terms. Only the first in the line for those uses it.
   */
  private static final class Tally {
    final Map<Integer, Integer> seats;
    final Map<Player, Integer> sent = new HashMap<>();

    long used;

    Tally(Map<Integer, Integer> seats) {
      this.seats = seats;
    }
  }

  private final RoomRegistry directory;
  private final Mesh mesh;
  private final Capabilities capabilities;
  private final Placement placement;
  private final Lines<Terms> lines;
  private final Map<Terms, Tally> tallies = new ConcurrentHashMap<>();
  private final Map<Keyed, CompletionStage<Integer>> placed = new ConcurrentHashMap<>();

  JoinBalancer(RoomHost host, Mesh mesh, Capabilities capabilities, Placement placement) {
    this.directory = host.directory;
    this.mesh = mesh;
    this.capabilities = capabilities;
    this.placement = placement;
    this.lines = new Lines<>(host.blocking);
    mesh.answer(DIRECT, this::direct);
    mesh.answer(PLACE_ONCE, this::placeOnce);
    mesh.answer(VACANCIES, wish -> askLobby(wish, (lobby, options) -> lobby.vacancies(options)));
    mesh.answer(
        HOLDS, wish -> askLobby(wish, (lobby, options) -> lobby.holds(wish.player(), options)));
  }

  private <T> CompletionStage<T> askLobby(Wish wish, BiFunction<Lobby, RawData, T> question) {
    Lobby lobby = directory.lobby(wish.kind());
    return lobby.ask(
        Optional.empty(), () -> completedFuture(question.apply(lobby, Venue.raw(wish.options()))));
  }

  /** Those that are draining count only if there are no others. Throws if there are none at all. */
  List<Integer> nodesWith(String kind) {
    List<Integer> nodes = capabilities.nodesWith(Capability.KIND, kind);
    if (nodes.isEmpty()) {
      throw capabilities.isAwaited(Capability.KIND, kind) ? Mesh.lost() : RoomRegistry.noKind(kind);
    }
    List<Integer> staying = nodes.stream().filter(node -> !mesh.isDraining(node)).toList();
    return staying.isEmpty() ? nodes : staying;
  }

  int headOf(String kind) {
    return Mesh.spread(nodesWith(kind), kind.hashCode());
  }

  CompletionStage<Integer> place(String kind) {
    return placement.place(kind, nodesWith(kind));
  }

  /** The same node for a request that is sent again. */
  CompletionStage<Integer> place(String kind, String key) {
    return mesh.ask(headOf(kind), PLACE_ONCE, new Keyed(kind, key));
  }

  private CompletionStage<Integer> placeOnce(Keyed request) {
    CompletionStage<Integer> known =
        placed.computeIfAbsent(
            request,
            first -> {
              CompletionStage<Integer> node = place(request.kind());
              mesh.clock.after(KEY_MEMORY, () -> placed.remove(request));
              return node;
            });
    return known.thenCompose(node -> mesh.isLinked(node) ? known : place(request.kind()));
  }

  /** The node for "join or create", from a player who has places at {@code familiar}. */
  CompletionStage<Integer> nodeFor(Wish wish, Set<Integer> familiar) {
    return mesh.survey(familiar, HOLDS, wish)
        .thenCompose(
            answers ->
                Finder.firstToAgree(answers)
                    .map(CompletableFuture::completedFuture)
                    .orElseGet(() -> mesh.ask(headOf(wish.kind()), DIRECT, wish)));
  }

  private CompletionStage<Integer> direct(Wish wish) {
    return askLobby(
            wish,
            (lobby, options) ->
                new Terms(wish.kind(), lobby.admission.terms(lobby.admission.options(options))))
        .thenCompose(
            terms ->
                lines.join(
                    terms, () -> tallyOf(terms, wish).thenCompose(tally -> handOut(tally, wish))));
  }

  private CompletionStage<Tally> tallyOf(Terms terms, Wish wish) {
    long now = mesh.clock.nanos();
    Tally known = tallies.get(terms);
    if (known != null && now - known.used < LULL.toNanos()) {
      return completedFuture(known);
    }
    return mesh.survey(nodesWith(wish.kind()), VACANCIES, wish)
        .thenApply(
            seats -> {
              Tally fresh = new Tally(seats);
              tallies.put(terms, fresh);
              mesh.clock.after(LONGEST_TRUST, () -> tallies.remove(terms, fresh));
              return fresh;
            });
  }

  private CompletionStage<Integer> handOut(Tally tally, Wish wish) {
    List<Integer> nodes = nodesWith(wish.kind());
    Integer before = tally.sent.get(wish.player());
    if (before != null && nodes.contains(before)) {
      return completedFuture(before);
    }
    int seatsOfNewRoom = directory.lobby(wish.kind()).kind.rules().maxPlayers();
    return nodes.stream()
        .filter(node -> tally.seats.getOrDefault(node, 0) > 0)
        .findFirst()
        .<CompletionStage<Integer>>map(CompletableFuture::completedFuture)
        .orElseGet(() -> place(wish.kind()))
        .thenApply(
            node -> {
              int free = tally.seats.getOrDefault(node, 0);
              tally.seats.put(node, (free > 0 ? free : seatsOfNewRoom) - 1);
              tally.sent.put(wish.player(), node);
              tally.used = mesh.clock.nanos();
              return node;
            });
  }
}
