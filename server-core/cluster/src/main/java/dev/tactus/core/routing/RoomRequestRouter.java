package dev.tactus.core.routing;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.tactus.api.Player;
import dev.tactus.core.config.Conf;
import dev.tactus.core.link.Mesh;
import dev.tactus.core.link.Nodes;
import dev.tactus.core.lobby.Lobbies;
import dev.tactus.core.lobby.RoomRequests;
import dev.tactus.core.packet.Value;
import dev.tactus.core.playback.Playback;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.Stages;
import dev.tactus.core.session.ClientRequest;
import dev.tactus.core.session.Protocol;
import dev.tactus.core.session.Route;
import dev.tactus.core.value.RawData;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * At a gate, sends each request of type 1002 to the node whose {@link RoomRequests} should answer
 * it.
 */
public final class RoomRequestRouter {
  /** A balancer that takes longer is passed over until it is heard from again. */
  private static final Duration BALANCER_WAIT = Duration.ofSeconds(1);

  private final Mesh mesh;
  private final RequestRelay relay;
  private final RoomClient client;
  private final Placement placement;
  private final Seating seating;
  private final Map<Integer, Route<RawData>> routes;

  /** What the gate knows of its players' seats. */
  public interface Seating {
    /** The id of the player's only room. Throws if they have no seat, or several. */
    String onlySeatOf(Player player);

    List<String> seatsOf(Player player);

    /** Completes once the gate knows of the player's place in this room, if they have one. */
    CompletionStage<?> learnPlace(Player player, String room);

    /** The nodes that have the player's rooms. It waits a little for a room that is moving. */
    CompletionStage<Set<Integer>> nodesOf(Player player);
  }

  public RoomRequestRouter(
      Mesh mesh, RequestRelay relay, RoomClient client, Placement placement, Seating seating) {
    this.mesh = mesh;
    this.relay = relay;
    this.client = client;
    this.placement = placement;
    this.seating = seating;
    this.routes =
        Map.ofEntries(
            route(Protocol.JOIN_OR_CREATE, this::joinOrCreate),
            route(Protocol.CREATE, this::create),
            route(Protocol.JOIN, this::join),
            route(Protocol.LEAVE, this::leave),
            route(Protocol.CONTROL, this::control));
  }

  private Map.Entry<Integer, Route<RawData>> route(
      int action, Consumer<ClientRequest<RawData>> steer) {
    return Map.entry(action, relay.route(Protocol.ROOMS, action, true, steer));
  }

  @Nullable Route<RawData> routeFor(int action) {
    return routes.get(action);
  }

  /**
   * A player who has a seat on these terms goes back to it, wherever the balancer would send them.
   */
  private void joinOrCreate(ClientRequest<RawData> request) {
    RoomRequests.Wanted wanted = relay.read(request, RoomRequests.Wanted.class);
    JoinBalancer.Wish wish =
        new JoinBalancer.Wish(
            Lobbies.requireNamed(wanted.kind()),
            wanted.options().bytes().toStringUtf8(),
            request.player());
    send(
        request,
        () ->
            seating
                .nodesOf(request.player())
                .thenCompose(nodes -> mesh.survey(nodes, RoomClient.HOLDS, wish))
                .thenCompose(holds -> holderOrBalanced(holds, wish)));
  }

  private CompletionStage<Integer> holderOrBalanced(
      Map<Integer, RoomClient.Holding> holds, JoinBalancer.Wish wish) {
    Optional<Integer> holder =
        holds.entrySet().stream()
            .filter(node -> node.getValue().matches())
            .map(Map.Entry::getKey)
            .findFirst();
    if (holder.isPresent()) {
      return completedFuture(holder.get());
    }
    List<CompletionStage<Boolean>> checks =
        seating.seatsOf(wish.player()).stream()
            .filter(room -> holds.values().stream().noneMatch(node -> node.rooms().contains(room)))
            .map(room -> mustWaitFor(room, wish))
            .toList();
    return Stages.gather(checks)
        .thenCompose(
            waits -> waits.contains(true) ? failedFuture(Failures.paused()) : balance(wish));
  }

  /**
   * No node runs this room now. Any can read its terms, but only its owner knows since when it
   * waits.
   */
  private CompletionStage<Boolean> mustWaitFor(String room, JoinBalancer.Wish wish) {
    int reader =
        Nodes.pick(mesh.nodes.preferQuick(placement.nodesWith(wish.kind())), room.hashCode());
    return mesh.askQuickly(
            reader, RoomClient.MAY_MATCH, new RoomClient.MissingRoom(room, wish), BALANCER_WAIT)
        .exceptionally(unknown -> true)
        .thenCompose(
            mayMatch ->
                mayMatch
                    ? mesh.survey(mesh.nodes.withRole(Conf.Role.GAME), RoomClient.IS_OVERDUE, room)
                        .thenApply(overdue -> !overdue.containsValue(true))
                    : completedFuture(false));
  }

  private CompletionStage<Integer> balance(JoinBalancer.Wish wish) {
    List<Integer> nodes = placement.nodesWith(wish.kind());
    if (nodes.size() == 1) {
      return completedFuture(nodes.get(0));
    }
    return mesh.askQuickly(
            Nodes.pick(mesh.nodes.preferQuick(nodes), wish.kind().hashCode()),
            JoinBalancer.DIRECT,
            wish,
            BALANCER_WAIT)
        .exceptionallyCompose(
            failure ->
                Failures.explainQuietly(failure).code() > 500
                    ? failedFuture(Failures.moving())
                    : failedFuture(failure));
  }

  private void create(ClientRequest<RawData> request) {
    String kind = Lobbies.requireNamed(relay.read(request, RoomRequests.Wanted.class).kind());
    send(request, () -> client.nodeFor(kind, RoomRequests.roomKeyOf(request.key())));
  }

  private void join(ClientRequest<RawData> request) {
    relay.forwardToRoom(relay.read(request, RoomRequests.Named.class).roomToJoin(), request);
  }

  private void leave(ClientRequest<RawData> request) {
    String room = relay.read(request, RoomRequests.Named.class).room();
    relay.forwardToRoom(room != null ? room : seating.onlySeatOf(request.player()), request);
  }

  private void control(ClientRequest<RawData> request) {
    String room = relay.read(request, Playback.Control.class).room();
    relay.forwardToRoom(
        Optional.ofNullable(room).orElseThrow(RoomRequests::roomIsMissing), request);
  }

  private void send(ClientRequest<RawData> request, Supplier<CompletionStage<Integer>> choice) {
    Function<Integer, CompletionStage<Void>> forward =
        node ->
            request.isAnswered()
                ? completedFuture(null)
                : requireNonNull(
                    relay.forward(node, "", request, reply -> learnSeat(request, reply)));
    request.failWith(client.untilSeen(() -> choice.get().thenCompose(forward)));
  }

  /**
   * Any node answers a repeated join from the store, also while the room's own node can't reach
   * this gate. A resume would then not list the seat that the client has been told of.
   */
  private CompletionStage<?> learnSeat(ClientRequest<RawData> join, Value reply) {
    RoomRequests.Named joined =
        relay.read(new RawData(reply.getJson(), false), RoomRequests.Named.class);
    return seating.learnPlace(join.player(), joined.roomToJoin());
  }
}
