package dev.tactus.core.match;

import com.google.protobuf.ByteString;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.room.RoomType;
import dev.tactus.core.journal.Input;
import dev.tactus.core.journal.Snapshot;
import dev.tactus.core.timer.Durations;
import dev.tactus.core.timer.TimerQueue;
import dev.tactus.core.value.RecordFormat;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Who sits in a room, who is expected, and until when. */
final class SeatTable {
  private static final int REMEMBERED_PLAYERS = 10_000;

  /** The first player gets this long to arrive, however briefly the kind keeps an empty room. */
  private static final long OPENING_GRACE = Duration.ofSeconds(5).toNanos();

  record Reservation(ByteString data, long keptUntil) {}

  final Map<String, Seat> seats = new LinkedHashMap<>();
  final Map<Player, Reservation> reservations = new LinkedHashMap<>();
  final Set<Player> everyone = new LinkedHashSet<>();

  /** Those who lost their seats while they were away, and so are still owed the match's result. */
  final Set<Player> absent = new LinkedHashSet<>(0);

  boolean locked;
  ByteString labels = ByteString.EMPTY;
  long emptyUntil;

  /** Whether the lobby has yet to hear of a change. */
  boolean changed;

  /** No seat or reservation runs out before this. */
  private long nextExpiry = TimerQueue.NEVER;

  private final DepartedAnswers departed = new DepartedAnswers();
  private final RoomType.Definition rules;
  private final long keepSeat;
  private final boolean remembersLeavers;
  private @Nullable List<Player> players;

  SeatTable(RoomType.Definition rules, RecordFormat format, long keepSeat) {
    this.rules = rules;
    this.remembersLeavers = format != RecordFormat.V1;
    this.keepSeat = keepSeat;
    this.emptyUntil = Math.max(OPENING_GRACE, Durations.nanos(rules.keepEmpty()));
  }

  List<Player> players() {
    if (players == null) {
      players = seats.values().stream().map(seat -> seat.player).toList();
    }
    return players;
  }

  /** The players who are connected, or who dropped at this match time or later. */
  List<Player> connectedSince(long time) {
    return seats.values().stream()
        .filter(seat -> seat.keptUntil - keepSeat >= time)
        .map(seat -> seat.player)
        .toList();
  }

  /** Gives a seat to a player who has none, or throws the refusal. */
  Seat seat(Player player, Input.Join join, long now) {
    Reservation reserved = reservations.remove(player);
    if (reserved == null) {
      if (join.getPass() == Input.Join.Pass.EXPECTED) {
        throw new TactusException(409, "reservation_over", "The seat is no longer held.");
      }
      if (locked && join.getPass() != Input.Join.Pass.FOUNDER) {
        throw new TactusException(409, "room_locked", "The room is locked.");
      }
      requireSpace();
    }
    Seat seat =
        new Seat(
            player,
            reserved == null ? join.getSeat() : reserved.data(),
            departed.take(player.id()));
    seats.put(player.id(), seat);
    onChange(now);
    return seat;
  }

  void welcome(Player player) {
    everyone.add(player);
    absent.remove(player);
    if (everyone.size() > REMEMBERED_PLAYERS) {
      Player oldest = everyone.iterator().next();
      everyone.remove(oldest);
      absent.remove(oldest);
    }
  }

  void reserve(Player player, ByteString data, long now) {
    if (seats.containsKey(player.id())) {
      return;
    }
    if (!reservations.containsKey(player)) {
      requireSpace();
    }
    reservations.put(player, new Reservation(data, keep(now, rules.keepReservation())));
    onChange(now);
  }

  private void requireSpace() {
    if (seats.size() + reservations.size() >= rules.maxPlayers()) {
      throw new TactusException(409, "room_full", "The room is full.");
    }
  }

  void remove(Seat seat, long now) {
    seats.remove(seat.player.id());
    if (remembersLeavers) {
      departed.add(seat.player.id(), seat.answers);
    }
    onChange(now);
  }

  void drop(Seat seat, long now) {
    seat.keptUntil = keep(now, Duration.ofNanos(keepSeat));
  }

  /** Keeps disconnected players' seats and all reservations at least until that time. */
  void extend(long until) {
    seats.values().forEach(seat -> seat.keptUntil = Math.max(seat.keptUntil, until));
    reservations.replaceAll(
        (player, held) -> new Reservation(held.data(), Math.max(held.keptUntil(), until)));
    findNextExpiry(Long.MIN_VALUE);
  }

  private long keep(long now, Duration time) {
    long until = now + Durations.nanos(time);
    nextExpiry = Math.min(nextExpiry, until);
    return until;
  }

  private void onChange(long now) {
    changed = true;
    players = null;
    emptyUntil =
        seats.isEmpty() && reservations.isEmpty()
            ? now + Durations.nanos(rules.keepEmpty())
            : TimerQueue.NEVER;
  }

  long nextDeadline() {
    return Math.min(nextExpiry, emptyUntil);
  }

  /** Removes the expired reservations, and returns the expired seats. */
  List<Seat> expire(long now) {
    if (now < nextExpiry) {
      return List.of();
    }
    if (reservations.values().removeIf(reservation -> reservation.keptUntil() <= now)) {
      onChange(now);
    }
    findNextExpiry(now);
    return seats.values().stream().filter(seat -> seat.keptUntil <= now).toList();
  }

  private void findNextExpiry(long now) {
    nextExpiry =
        LongStream.concat(
                seats.values().stream().mapToLong(seat -> seat.keptUntil),
                reservations.values().stream().mapToLong(Reservation::keptUntil))
            .filter(until -> until > now)
            .min()
            .orElse(TimerQueue.NEVER);
  }

  Output.Occupancy occupancy(boolean closing) {
    Set<Player> expected = new HashSet<>(players());
    expected.addAll(reservations.keySet());
    return new Output.Occupancy(seats.size(), expected, locked, closing, labels);
  }

  void save(Snapshot.Builder snapshot) {
    snapshot.setLocked(locked).setLabels(labels).setEmptyUntil(emptyUntil);
    seats.values().forEach(seat -> seat.save(snapshot.addSeatsBuilder()));
    departed.save(snapshot);
    everyone.forEach(player -> snapshot.addEveryone(player.id()));
    if (remembersLeavers) {
      absent.forEach(player -> snapshot.addAbsent(player.id()));
    }
    reservations.forEach(
        (player, held) ->
            snapshot
                .addReservationsBuilder()
                .setPlayer(player.id())
                .setData(held.data())
                .setKeptUntil(held.keptUntil()));
  }

  /** Call only on an empty table. */
  void restore(Snapshot snapshot) {
    locked = snapshot.getLocked();
    labels = snapshot.getLabels();
    emptyUntil = snapshot.getEmptyUntil();
    snapshot.getSeatsList().forEach(saved -> seats.put(saved.getPlayer(), new Seat(saved)));
    departed.restore(snapshot);
    snapshot.getEveryoneList().forEach(id -> everyone.add(new Player(id)));
    snapshot.getAbsentList().forEach(id -> absent.add(new Player(id)));
    for (Snapshot.Seat saved : snapshot.getReservationsList()) {
      reservations.put(
          new Player(saved.getPlayer()), new Reservation(saved.getData(), saved.getKeptUntil()));
    }
    players = null;
    findNextExpiry(Long.MIN_VALUE);
  }
}
