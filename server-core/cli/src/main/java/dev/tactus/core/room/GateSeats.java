package dev.tactus.core.room;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.tactus.api.NodeInfo;
import dev.tactus.api.Player;
import dev.tactus.core.cluster.Mesh;
import dev.tactus.core.cluster.RpcMethod;
import dev.tactus.core.config.Conf;
import dev.tactus.core.match.Match;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.Stages;
import dev.tactus.core.session.ClientRequest;
import dev.tactus.core.session.Protocol;
import dev.tactus.core.session.PushMessage;
import dev.tactus.core.session.PushTarget;
import dev.tactus.core.session.Relay;
import dev.tactus.core.session.RoomRouter;
import dev.tactus.core.session.Route;
import dev.tactus.core.value.RawData;
import dev.tactus.core.value.Values;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Seats in a cluster. As a game node, this one tells each player's gate their places here. As a
 * gate, it keeps what the nodes tell it, and so knows where each message for a room goes.
 */
final class GateSeats implements RoomRouter, Mesh.Watcher {
  private static final Duration SEARCH_INTERVAL = Duration.ofMillis(500);
  private static final Duration PURGE_INTERVAL = Duration.ofSeconds(30);

  private static final RpcMethod<Places, Boolean> PLACES = RpcMethod.of("places", Places.class);
  private static final RpcMethod<Player, Boolean> GATHER = RpcMethod.of("gather", Player.class);
  private static final RpcMethod<Recall, Boolean> RECALL = RpcMethod.of("recall", Recall.class);

  private record Places(Player player, List<Berth> berths, boolean isAsked) {}

  private record Recall(Player player, String room, boolean isSeat) {}

  private final RoomHost host;
  private final RoomRegistry own;
  private final Mesh mesh;
  private final Relay relay;
  private final Finder finder;
  private final Values values;
  private final Route<RawData> door;
  private final Map<Player, Itinerary> itineraries = new ConcurrentHashMap<>();
  private final Set<Player> adrift = ConcurrentHashMap.newKeySet();
  private final Set<Player> absent = ConcurrentHashMap.newKeySet();

  /**
   * This node may have been cut off from a gate, and its rooms taken. Until it knows, it claims
   * none.
   */
  private volatile CompletableFuture<?> confirmation = completedFuture(true);

  GateSeats(RoomHost host, Mesh mesh, Relay relay, Finder finder, Values values) {
    this.host = host;
    this.own = host.directory;
    this.mesh = mesh;
    this.relay = relay;
    this.finder = finder;
    this.values = values;
    this.door = relay.route(Protocol.IN_ROOM, 0, true, this::send);
    own.onPlacesChanged =
        player ->
            host.sessions.gateOf(player, mesh.self).ifPresent(gate -> report(player, gate, false));
    mesh.hear(PLACES, this::onPlaces);
    mesh.serve(GATHER, this::onGather);
    mesh.answer(RECALL, this::onRecall);
    mesh.watch(this);
    mesh.clock.repeat(SEARCH_INTERVAL, this::search);
    mesh.clock.repeat(PURGE_INTERVAL, this::purge);
  }

  /** Synchronized, so that the last report to leave is the latest. */
  private synchronized void report(Player player, int gate, boolean isAsked) {
    mesh.tell(gate, PLACES, new Places(player, own.berthsOf(player), isAsked));
  }

  private void onGather(int gate, Player player, CompletableFuture<Boolean> answer) {
    confirmation.thenRun(
        () -> {
          report(player, gate, true);
          answer.complete(true);
        });
  }

  private void onPlaces(int node, Places places) {
    Player player = places.player();
    Itinerary itinerary =
        places.berths().isEmpty()
            ? itineraries.get(player)
            : itineraries.computeIfAbsent(player, first -> new Itinerary(relay));
    if (itinerary != null) {
      itinerary.update(node, places.berths(), places.isAsked());
      noteIfAdrift(player, itinerary);
    }
  }

  private void noteIfAdrift(Player player, Itinerary itinerary) {
    if (itinerary.isAdrift()) {
      adrift.add(player);
    }
  }

  private Optional<Itinerary> itineraryOf(Player player) {
    return Optional.ofNullable(itineraries.get(player));
  }

  @Override
  public CompletionStage<?> gather(Player player) {
    absent.remove(player);
    if (!isOnlineHere(player)) {
      itineraries.remove(player); // Since it was made, the nodes have reported to another gate.
    }
    return mesh.survey(
        mesh.linked().stream()
            .filter(node -> mesh.has(node, Conf.Role.GAME) || mesh.has(node, Conf.Role.RECORD))
            .toList(),
        GATHER,
        player);
  }

  @Override
  public List<String> roomsOf(Player player) {
    return itineraryOf(player).map(Itinerary::rooms).orElse(List.of());
  }

  Set<Integer> nodesOf(Player player) {
    return itineraryOf(player).map(Itinerary::nodes).orElse(Set.of());
  }

  /** The id of the named room, or of the player's only one. Throws if they have no seat. */
  String seatOf(Player player, @Nullable String room) {
    return itineraryOf(player)
        .flatMap(itinerary -> itinerary.seat(room))
        .orElseThrow(Match::noSeat)
        .room;
  }

  @Override
  public Route<RawData> doorOf(Player player, @Nullable String room) {
    return door;
  }

  /** Only the room's own node can tell "no seat" from "no such room". */
  private void send(ClientRequest<RawData> request) {
    Itinerary itinerary = itineraries.get(request.player());
    if (itinerary != null && itinerary.send(request)) {
      return;
    }
    String room = request.room();
    if (room == null) {
      throw Match.noSeat();
    }
    request.failWith(
        Stages.attempt(
            () -> finder.visit(room, node -> RoomRequestRouter.forward(relay, node, request))));
  }

  @Override
  public boolean speaksFor(int node, Player player, String room) {
    Itinerary itinerary = itineraries.get(player);
    return itinerary == null || itinerary.isSpokenForBy(node, room);
  }

  @Override
  public void onStateMissed(Player player, String room) {
    own.onStateMissed(player, room);
  }

  @Override
  public void onPresenceChanged(Player player) {
    if (!own.roomsOf(player).isEmpty()) {
      confirmation.thenRun(
          () -> {
            own.onPlacesChanged.accept(player);
            own.onPresenceChanged(player);
          });
    }
  }

  @Override
  public void onSessionEnded(Player player) {
    own.onSessionEnded(player);
  }

  @Override
  public void onDown(NodeInfo node) {
    if (node.roles().contains(Conf.Role.GATE.word())) {
      confirmation = Stages.all(own.all().stream().map(LiveRoom::confirm).toList());
    }
    itineraries.forEach(
        (player, itinerary) -> {
          itinerary.onLost(node.id());
          noteIfAdrift(player, itinerary);
        });
  }

  /**
   * A moved room reports its seats by itself. This finds its spectators, and what is gone for good.
   */
  private void search() {
    for (Player player : List.copyOf(adrift)) {
      adrift.remove(player);
      itineraryOf(player)
          .ifPresent(
              itinerary -> {
                itinerary
                    .beginSearch(mesh.clock.nanos())
                    .forEach(stop -> seek(player, itinerary, stop));
                noteIfAdrift(player, itinerary);
              });
    }
  }

  private void seek(Player player, Itinerary itinerary, Itinerary.Stop stop) {
    finder
        .visit(
            stop.room, node -> mesh.ask(node, RECALL, new Recall(player, stop.room, stop.isSeat)))
        .thenApply(found -> false)
        .exceptionallyCompose(failure -> isGone(stop.room, failure))
        .exceptionally(unknown -> false)
        .thenAccept(
            isGone -> {
              PushTarget session = host.sessions.find(player);
              if (itinerary.endSearch(stop, isGone) && session != null && isOnlineHere(player)) {
                session.push(
                    new PushMessage(
                        Protocol.ROOMS,
                        Protocol.CLOSED,
                        stop.room,
                        values.encode(new Viewers.Farewell("lost", null, false))));
              }
            });
  }

  /**
   * A match that the journal still lists will be back, though its last node doesn't have it now.
   */
  private CompletionStage<Boolean> isGone(String room, Throwable failure) {
    if (Failures.isOneOf(failure, "no_room") && !Playbacks.isOne(room)) {
      return finder.lookUp(
          () -> host.recorders.shared().orElseThrow().owner(Finder.gameIdOf(room)).isEmpty());
    }
    return completedFuture(Failures.isOneOf(failure, "no_room", "no_seat", "room_full"));
  }

  private CompletionStage<Boolean> onRecall(Recall recall) {
    if (Playbacks.isOne(recall.room())) {
      own.onPlacesChanged.accept(recall.player());
      return own.roomsOf(recall.player()).contains(recall.room())
          ? completedFuture(true)
          : failedFuture(Match.noSeat());
    }
    CompletableFuture<Void> outcome = new CompletableFuture<>();
    own.room(recall.room())
        .doorman
        .recall(recall.player(), recall.isSeat(), InputSender.of(outcome, () -> {}));
    return outcome.thenApply(done -> true);
  }

  /**
   * Forgets players who were not online here at two looks in a row; at one, they may be logging in.
   */
  private void purge() {
    Set<Player> now =
        itineraries.keySet().stream()
            .filter(player -> !isOnlineHere(player))
            .collect(Collectors.toSet());
    absent.stream().filter(now::contains).forEach(itineraries::remove);
    absent.clear();
    absent.addAll(now);
  }

  private boolean isOnlineHere(Player player) {
    return host.sessions.gateOf(player, mesh.self).equals(OptionalInt.of(mesh.self));
  }
}
