package dev.tactus.core.room;

import static java.util.Objects.requireNonNullElse;

import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.core.match.Match;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.PluginScope;
import dev.tactus.core.service.Stages;
import dev.tactus.core.session.NumberedInputs;
import dev.tactus.core.session.Presence;
import dev.tactus.core.session.RoomInfo;
import dev.tactus.core.session.RoomRouter;
import dev.tactus.core.session.Route;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.core.value.RawData;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rooms that this node runs, and who is in which. Safe on any thread. */
public final class RoomRegistry implements RoomRouter, Presence.Listener {
  /** A player's seat in a room, or their place as a spectator. */
  public record Place(Joinable room, boolean isSeat) {}

  public final Presence presence;
  public final SeatDirectory directory;
  public final PausedRooms paused;

  private final Map<String, LiveRoom> open = new ConcurrentHashMap<>();

  /** Also those that have closed, until their records are finished. */
  private final Map<String, LiveRoom> running = new ConcurrentHashMap<>();

  private final Map<List<String>, LiveRoom> byKey = new ConcurrentHashMap<>();
  private final Map<Player, List<Place>> places = new ConcurrentHashMap<>();
  private final Map<Joinable, Set<Player>> members = new ConcurrentHashMap<>();
  private final List<Consumer<LiveRoom>> listeners = new CopyOnWriteArrayList<>();
  private volatile boolean isStopping;
  private volatile boolean isDraining;

  public RoomRegistry(
      Presence presence, SeatDirectory directory, Scheduler clock, MeterRegistry meters) {
    this.paused = new PausedRooms(this, clock);
    this.presence = presence;
    this.directory = directory;
    presence.listen(this);
    Gauge.builder("rooms", open::size).register(meters);
  }

  /** {@code listener} hears of each room at its start, on its turn. */
  public void listen(Consumer<LiveRoom> listener) {
    listeners.add(listener);
  }

  void add(LiveRoom room) {
    running.put(room.id(), room);
    room.whenStopped().thenRun(() -> running.remove(room.id(), room));

    open.put(room.id(), room);
    if (!room.opening.getKey().isEmpty()) {
      byKey.put(keyOf(room), room);
    }
    paused.resume(room);
    listeners.forEach(listener -> listener.accept(room));
  }

  void remove(LiveRoom room) {
    open.remove(room.id(), room);
    byKey.remove(keyOf(room), room);
    paused.forget(room);
  }

  private static List<String> keyOf(LiveRoom room) {
    return List.of(room.opening.getKind(), room.opening.getKey());
  }

  /** The open rooms. */
  public Collection<LiveRoom> all() {
    return open.values();
  }

  public Optional<LiveRoom> find(String id) {
    return Optional.ofNullable(open.get(id));
  }

  /** A room that takes new players and messages, or else a 404 or a 503. */
  public LiveRoom require(String id) {
    LiveRoom room = open.getOrDefault(id, running.get(id));
    if (paused.has(id) && !open.containsKey(id)) {
      throw Failures.paused();
    }
    if (room != null && room.isLeaving()) {
      throw Failures.moving();
    }
    return find(id).orElseThrow(Match::noRoom);
  }

  /** The room with this key, whichever build it runs on. */
  public Optional<LiveRoom> withKey(String kind, String key) {
    return Optional.ofNullable(byKey.get(List.of(kind, key)));
  }

  public int countOn(PluginScope build) {
    return (int)
        running.values().stream().filter(room -> room.kind().plugin().equals(build)).count();
  }

  /** While it drains, the node makes no new rooms. */
  public void setDraining(boolean draining) {
    isDraining = draining;
  }

  public boolean isDraining() {
    return isDraining;
  }

  public void requireNotStopping() {
    if (isStopping) {
      throw Failures.stopping();
    }
  }

  /** Suspends or closes the rooms while their players can still be answered, and then completes. */
  public CompletableFuture<Void> stop() {
    isStopping = true;
    return Stages.all(all().stream().map(room -> room.lifecycle.stop()).toList());
  }

  /** Runs {@code entry}, which may give the player a place, once the directory expects that. */
  public CompletionStage<Void> expecting(
      Player player, Joinable room, boolean isSeat, Supplier<CompletionStage<Void>> entry) {
    return directory
        .expect(player, room.info(), isSeat)
        .thenCompose(
            known -> {
              // A place for a session that the cluster has given up would be taken away
              // unannounced.
              if (room.isLeaving() || presence.find(player) == null) {
                throw room.isLeaving() ? Failures.moving() : Failures.gone();
              }
              return entry.get();
            })
        .whenComplete(
            (done, failure) -> {
              // Without the room's own answer, its next owner may have given the player the place.
              boolean isInDoubt = failure != null && Failures.explainQuietly(failure).code() > 500;
              directory.release(player, room.info(), isSeat, isInDoubt || room.isLeaving());
            });
  }

  public void enter(Player player, Joinable room, boolean isSeat) {
    directory.expect(player, room.info(), isSeat);
    replace(player, room, List.of(new Place(room, isSeat)))
        .ifPresent(old -> directory.release(player, room.info(), old.isSeat(), false));
    directory.onEntered(player, room, isSeat);
  }

  /** Returns whether the player had a place there. */
  public boolean exit(Player player, Joinable room) {
    Optional<Place> had = replace(player, room, List.of());
    had.ifPresent(
        old -> {
          directory.onLeft(player, room);
          directory.release(player, room.info(), old.isSeat(), false);
        });
    return had.isPresent();
  }

  /** Forgets a room whose match goes on at its next owner, and the places in it. */
  void handOver(LiveRoom room) {
    List<Player> players = playersIn(room);
    if (!players.isEmpty()) {
      paused.holdSeats(room.opening, players);
    }
    remove(room);
    for (Player player : players) {
      replace(player, room, List.of())
          .ifPresent(old -> directory.release(player, room.info(), old.isSeat(), true));
    }
  }

  /** Its players and its spectators. */
  List<Player> playersIn(Joinable room) {
    List<Player> players = new ArrayList<>();
    members.computeIfPresent(
        room,
        (same, known) -> {
          players.addAll(known);
          return known;
        });
    return players;
  }

  /** Returns the place that the player had in the room before. */
  private Optional<Place> replace(Player player, Joinable room, List<Place> replacement) {
    List<Place> replaced = new ArrayList<>(1);
    places.compute(
        player,
        (same, known) -> {
          List<Place> all = new ArrayList<>(requireNonNullElse(known, List.of()));
          all.removeIf(place -> place.room().equals(room) && replaced.add(place));
          all.addAll(replacement);
          return all.isEmpty() ? null : List.copyOf(all);
        });
    members.compute(
        room,
        (same, known) -> {
          Set<Player> all = known == null ? new LinkedHashSet<>(4) : known;
          if (replacement.isEmpty()) {
            all.remove(player);
          } else {
            all.add(player);
          }
          return all.isEmpty() ? null : all;
        });
    return replaced.stream().findAny();
  }

  public List<Place> placesOf(Player player) {
    return places.getOrDefault(player, List.of());
  }

  public Optional<Place> placeOf(Player player, String room) {
    return placesOf(player).stream().filter(place -> place.room().id().equals(room)).findAny();
  }

  @Override
  public List<RoomInfo> describeRoomsOf(Player player) {
    return placesOf(player).stream().map(place -> place.room().info()).distinct().toList();
  }

  @Override
  public Route<RawData> routeInto(Player player, @Nullable String room) {
    return seatOf(player, room).route();
  }

  /** The named room, or the player's only one. Throws if they have no seat in it. */
  public LiveRoom seatOf(Player player, @Nullable String id) {
    LiveRoom found = null;
    boolean isWaiting = false;
    for (Place place : placesOf(player)) {
      if (place.isSeat() && (id == null || place.room().id().equals(id))) {
        if (!(place.room() instanceof LiveRoom room)) {
          isWaiting = true;
        } else if (found == null) {
          found = room;
        } else {
          throw whichRoom();
        }
      }
    }
    if (found == null && isWaiting) {
      throw Failures.paused();
    }
    if (found == null) {
      throw id == null || open.containsKey(id) || placeOf(player, id).isPresent()
          ? Match.noSeat()
          : Match.noRoom();
    }
    return found;
  }

  @Override
  public void onInputs(Player player, NumberedInputs inputs) {
    LiveRoom room = open.get(inputs.room());
    if (room != null && isIn(player, room)) {
      room.onInputs(player, inputs);
    }
  }

  @Override
  public void onAcknowledged(Player player, String id, long version) {
    LiveRoom room = open.get(id);
    if (room != null) {
      room.onAcknowledged(player, version);
    }
  }

  private boolean isIn(Player player, Joinable room) {
    for (Place place : placesOf(player)) {
      if (place.room().equals(room)) {
        return true;
      }
    }
    return false;
  }

  public static TactusException whichRoom() {
    return new TactusException(400, "which_room", "You are in several rooms, so name one.");
  }

  @Override
  public void onChanged(Player player) {
    for (Place place : placesOf(player)) {
      place.room().onPresenceChanged(player);
      paused.onPresenceChanged(player, place.room().id());
    }
  }

  @Override
  public void onSessionEnded(Player player) {
    placesOf(player).forEach(place -> place.room().onSessionEnded(player));
  }
}
