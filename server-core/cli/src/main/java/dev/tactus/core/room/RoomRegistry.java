package dev.tactus.core.room;

import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.core.match.Match;
import dev.tactus.core.service.Capability;
import dev.tactus.core.service.Registrations;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.session.RoomRouter;
import dev.tactus.core.session.Route;
import dev.tactus.core.value.RawData;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The node's kinds and rooms, and who is in which. Safe on any thread. */
public final class RoomRegistry implements RoomRouter {
  private record Place(LiveRoom room, boolean isSeat) {}

  private final Registrations<String, Lobby> lobbies = new Registrations<>();
  private final Map<String, LiveRoom> byId = new ConcurrentHashMap<>();

  private final Map<Player, List<Place>> places = new ConcurrentHashMap<>();
  private final Map<Player, List<Playback>> viewings = new ConcurrentHashMap<>();
  private final Map<List<String>, LiveRoom> byKey = new ConcurrentHashMap<>();
  private final Queue<Runnable> awaitingRecovery = new ArrayDeque<>();
  private volatile boolean recovered;
  final MeterRegistry meters;
  volatile boolean stopping;
  volatile boolean draining;

  /** The node has started without some of the last run's matches, whose keys it doesn't know. */
  volatile boolean stillReplaying;

  /** The ids of the rooms that are on their way to or from this node. */
  final Set<String> moving = ConcurrentHashMap.newKeySet();

  /** The rooms whose services live. One that has closed is here until its record is finished. */
  final Map<Long, LiveRoom> held = new ConcurrentHashMap<>();

  /** Hears of each player whose places here may be news to their gate. */
  volatile Consumer<Player> onPlacesChanged = player -> {};

  public RoomRegistry(MeterRegistry meters) {
    this.meters = meters;
    Gauge.builder("rooms", byId::size).register(meters);
  }

  /** Adds a kind for as long as its lobby lives. Call on the lobby's turn. */
  void add(Lobby lobby) {
    String kind = lobby.kind.name();
    ServiceCell holder = lobbies.add(kind, lobby.cell, lobby);
    if (holder != null) {
      throw lobby.cell.conflict("the kind '" + kind + "'", holder);
    }
    lobby.cell.advertise(Capability.KIND, kind);
  }

  public List<String> kinds() {
    return lobbies().stream().map(lobby -> lobby.kind.name()).toList();
  }

  /** Runs {@code work} once the last run's rooms are back, so that no service makes them twice. */
  <T> CompletionStage<T> afterRecovery(Supplier<CompletionStage<T>> work) {
    CompletableFuture<Supplier<CompletionStage<T>>> turn = new CompletableFuture<>();
    CompletionStage<T> outcome = turn.thenCompose(Supplier::get);
    if (recovered || !putOff(() -> turn.complete(work))) {
      turn.complete(work);
    }
    return outcome;
  }

  private synchronized boolean putOff(Runnable work) {
    return !recovered && awaitingRecovery.add(work);
  }

  synchronized void onRecovered() {
    awaitingRecovery.forEach(Runnable::run);
    awaitingRecovery.clear();
    recovered = true;
  }

  /** The lobbies of the current builds. */
  List<Lobby> lobbies() {
    return new TreeMap<>(lobbies.all()).values().stream().filter(Lobby::isCurrent).toList();
  }

  /** The room with this key, whichever build it runs on. */
  Optional<LiveRoom> withKey(String kind, String key) {
    return Optional.ofNullable(byKey.get(List.of(kind, key)));
  }

  private static List<String> keyOf(LiveRoom room) {
    return List.of(room.kind.name(), room.opening.getKey());
  }

  static String requireNamed(@Nullable String kind) {
    if (kind == null) {
      throw new TactusException(400, "bad_data", "data.kind is missing.");
    }
    return kind;
  }

  static TactusException noKind(String kind) {
    return new TactusException(404, "no_kind", "There is no kind of room '" + kind + "'.");
  }

  Lobby lobby(@Nullable String kind) {
    String name = requireNamed(kind);
    return Optional.ofNullable(lobbies.get(name))
        .filter(Lobby::isCurrent)
        .orElseThrow(() -> noKind(name));
  }

  public int count() {
    return byId.size();
  }

  void add(LiveRoom room) {
    byId.put(room.id, room);
    if (!room.opening.getKey().isEmpty()) {
      byKey.put(keyOf(room), room);
    }
  }

  void remove(LiveRoom room) {
    byId.remove(room.id);
    byKey.remove(keyOf(room), room);
  }

  Collection<LiveRoom> all() {
    return byId.values();
  }

  Optional<LiveRoom> find(String id) {
    return Optional.ofNullable(byId.get(id));
  }

  LiveRoom room(String id) {
    return find(id).orElseThrow(() -> moving.contains(id) ? isMoving() : Match.noRoom());
  }

  static TactusException isMoving() {
    return new TactusException(503, "moving", "The room is moving to another node.");
  }

  void enter(Player player, LiveRoom room, boolean isSeat) {
    places.compute(
        player,
        (same, known) ->
            Stream.concat(without(room, known), Stream.of(new Place(room, isSeat))).toList());
    onPlacesChanged.accept(player);
  }

  void exit(Player player, LiveRoom room) {
    places.computeIfPresent(
        player,
        (same, known) -> {
          List<Place> rest = without(room, known).toList();
          return rest.isEmpty() ? null : rest;
        });
    onPlacesChanged.accept(player);
  }

  private static Stream<Place> without(LiveRoom room, @Nullable List<Place> places) {
    return places == null
        ? Stream.empty()
        : places.stream().filter(place -> !place.room().equals(room));
  }

  private List<Place> placesOf(Player player) {
    return places.getOrDefault(player, List.of());
  }

  void enter(Player player, Playback playback) {
    viewings.merge(
        player,
        List.of(playback),
        (known, one) -> Stream.concat(known.stream(), one.stream()).distinct().toList());
    onPlacesChanged.accept(player);
  }

  void exit(Player player, Playback playback) {
    viewings.computeIfPresent(
        player,
        (same, known) -> {
          List<Playback> rest = known.stream().filter(one -> !one.equals(playback)).toList();
          return rest.isEmpty() ? null : rest;
        });
    onPlacesChanged.accept(player);
  }

  /** A player's places, as their gate keeps them. */
  List<Berth> berthsOf(Player player) {
    return Stream.concat(
            placesOf(player).stream()
                .map(
                    place ->
                        new Berth(
                            place.room().id,
                            place.isSeat(),
                            place.room().epoch,
                            place.room().isLeaving)),
            playbacksOf(player).stream().map(playback -> new Berth(playback.id, false, 0, false)))
        .toList();
  }

  @Override
  public void onStateMissed(Player player, String room) {
    find(room).ifPresent(live -> live.doorman.onStateMissed(player));
    playbacksOf(player).stream()
        .filter(one -> one.id.equals(room))
        .forEach(one -> one.onStateMissed(player));
  }

  private List<Playback> playbacksOf(Player player) {
    return viewings.getOrDefault(player, List.of());
  }

  @Override
  public List<String> roomsOf(Player player) {
    return Stream.concat(
            placesOf(player).stream().map(place -> place.room().id),
            playbacksOf(player).stream().map(playback -> playback.id))
        .toList();
  }

  @Override
  public Route<RawData> doorOf(Player player, @Nullable String room) {
    return seatOf(player, room).route;
  }

  static TactusException whichRoom() {
    return new TactusException(400, "which_room", "You are in several rooms, so name one.");
  }

  LiveRoom seatOf(Player player, @Nullable String id) {
    LiveRoom found = null;
    for (Place place : placesOf(player)) {
      if (place.isSeat() && (id == null || place.room().id.equals(id))) {
        if (found != null) {
          throw whichRoom();
        }
        found = place.room();
      }
    }
    if (found == null) {
      throw id == null || byId.containsKey(id) || roomsOf(player).contains(id)
          ? Match.noSeat()
          : Match.noRoom();
    }
    return found;
  }

  @Override
  public void onPresenceChanged(Player player) {
    placesOf(player).forEach(place -> place.room().doorman.onPresenceChanged(player));
    playbacksOf(player).forEach(playback -> playback.onPresenceChanged(player));
  }

  @Override
  public void onSessionEnded(Player player) {
    placesOf(player).forEach(place -> place.room().doorman.onSessionEnded(player));
    playbacksOf(player).forEach(playback -> playback.onSessionEnded(player));
  }
}
