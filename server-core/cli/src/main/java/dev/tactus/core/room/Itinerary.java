package dev.tactus.core.room;

import static java.util.Objects.requireNonNull;

import dev.tactus.api.TactusException;
import dev.tactus.core.match.Match;
import dev.tactus.core.service.Failures;
import dev.tactus.core.session.ClientRequest;
import dev.tactus.core.session.Relay;
import dev.tactus.core.value.RawData;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One player's places in the cluster's rooms, as their gate knows them. While a room is between two
 * nodes its place is adrift, and messages for it wait here. Safe on any thread.
 */
final class Itinerary {
  private static final int MOST_WAITING = 1024;

  static final class Stop {
    final String room;
    final boolean isSeat;
    private final TreeMap<Long, ClientRequest<RawData>> waiting = new TreeMap<>();
    private int node;
    private long epoch;
    private boolean isAdrift;
    private boolean isSought;

    private Stop(Berth berth) {
      this.room = berth.room();
      this.isSeat = berth.isSeat();
    }
  }

  private final Relay relay;
  private final Map<String, Stop> stops = new LinkedHashMap<>(2);
  private long sent;

  Itinerary(Relay relay) {
    this.relay = relay;
  }

  /** Takes all that one node now has of the player. {@code isAsked}: the gate has just gathered. */
  synchronized void update(int node, List<Berth> berths, boolean isAsked) {
    Set<String> named = berths.stream().map(Berth::room).collect(Collectors.toSet());
    stops
        .values()
        .removeIf(stop -> stop.node == node && !stop.isAdrift && !named.contains(stop.room));
    for (Berth berth : berths) {
      Stop known = stops.get(berth.room());
      if (known == null && berth.isLeaving() && !isAsked) {
        continue; // A former owner has woken, and lets go of a match that has since ended.
      }
      // Only a journal that has lost its last writes gives a room an older epoch for good.
      if (known == null || berth.epoch() >= known.epoch || (known.isAdrift && !berth.isLeaving())) {
        Stop stop = known != null && known.isSeat == berth.isSeat() ? known : new Stop(berth);
        stop.node = node;
        stop.epoch = berth.epoch();
        stop.isAdrift = berth.isLeaving();
        stops.put(stop.room, stop);
        while (!stop.isAdrift && !stop.waiting.isEmpty()) {
          Map.Entry<Long, ClientRequest<RawData>> first =
              requireNonNull(stop.waiting.pollFirstEntry());
          send(stop, first.getKey(), first.getValue());
        }
      }
    }
  }

  synchronized void onLost(int node) {
    stops.values().stream().filter(stop -> stop.node == node).forEach(stop -> stop.isAdrift = true);
  }

  synchronized boolean isAdrift() {
    return stops.values().stream().anyMatch(stop -> stop.isAdrift);
  }

  synchronized List<String> rooms() {
    return List.copyOf(stops.keySet());
  }

  synchronized Set<Integer> nodes() {
    return stops.values().stream()
        .filter(stop -> !stop.isAdrift)
        .map(stop -> stop.node)
        .collect(Collectors.toSet());
  }

  /** A room's last word comes after the place in it has gone. */
  synchronized boolean isSpokenForBy(int node, String room) {
    Stop stop = stops.get(room);
    return stop == null || stop.node == node;
  }

  /** The seat in the named room, or the player's only one. */
  synchronized Optional<Stop> seat(@Nullable String room) {
    Stop found = null;
    for (Stop stop : stops.values()) {
      if (stop.isSeat && (room == null || stop.room.equals(room))) {
        if (found != null) {
          throw RoomRegistry.whichRoom();
        }
        found = stop;
      }
    }
    return Optional.ofNullable(found);
  }

  /** Returns false if the player has no seat for it. */
  synchronized boolean send(ClientRequest<RawData> request) {
    Optional<Stop> seat = seat(request.room());
    seat.ifPresent(stop -> send(stop, ++sent, request));
    return seat.isPresent();
  }

  private void send(Stop stop, long number, ClientRequest<RawData> request) {
    if (request.isAnswered()) {
      return;
    }
    if (!stop.isAdrift) {
      long epoch = stop.epoch;
      relay.forward(stop.node, request, why -> onFailure(stop, epoch, number, request, why));
    } else if (stop.waiting.size() < MOST_WAITING) {
      stop.waiting.put(number, request);
    } else {
      request.reject(RoomRegistry.isMoving());
    }
  }

  /** A message that has come back untouched from a room's old node follows the room. */
  private synchronized void onFailure(
      Stop stop, long epoch, long number, ClientRequest<RawData> request, TactusException why) {
    boolean hasMoved = stop.equals(stops.get(stop.room)) && (stop.isAdrift || stop.epoch != epoch);
    if (hasMoved && Failures.isOneOf(why, "stopping", "no_room", "no_seat")) {
      send(stop, number, request);
    } else {
      request.reject(why);
    }
  }

  /** Fails what has waited too long, and gives the places adrift that nobody is looking for yet. */
  synchronized List<Stop> beginSearch(long now) {
    List<Stop> lost = new ArrayList<>();
    for (Stop stop : stops.values()) {
      while (!stop.waiting.isEmpty()
          && requireNonNull(stop.waiting.firstEntry()).getValue().deadline() <= now) {
        requireNonNull(stop.waiting.pollFirstEntry()).getValue().reject(RoomRegistry.isMoving());
      }
      if (stop.isAdrift && !stop.isSought) {
        stop.isSought = true;
        lost.add(stop);
      }
    }
    return lost;
  }

  /** Returns whether the place is given up. */
  synchronized boolean endSearch(Stop stop, boolean isGone) {
    stop.isSought = false;
    if (!isGone || !stop.isAdrift || !stops.remove(stop.room, stop)) {
      return false;
    }
    stop.waiting.values().forEach(request -> request.reject(Match.noRoom()));
    return true;
  }
}
