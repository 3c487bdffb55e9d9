package dev.tactus.core.room;

import com.google.protobuf.ByteString;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.core.match.Inputs;
import dev.tactus.core.session.PushTarget;
import dev.tactus.core.state.Viewers;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Keeps a match, its viewers and the registry in step on who is in the room, and who is connected.
 */
final class RoomMembers {
  /**
   * What the match last heard of a player. Comparing with it makes late or repeated news harmless.
   */
  private static final class Known {
    long attachment = PushTarget.AWAY;
    int roundTripMillis;
  }

  private final LiveRoom room;
  private final Viewers viewers;
  private final RoomInbox inbox;
  private final RoomRegistry registry;
  private final PendingDepartures departures;
  private final boolean keepsSeatPastSession;
  private final Map<Player, Known> seated = new HashMap<>();

  RoomMembers(
      LiveRoom room,
      Viewers viewers,
      RoomInbox inbox,
      RoomRegistry registry,
      PendingDepartures departures,
      Duration resumeWindow) {
    this.room = room;
    this.viewers = viewers;
    this.inbox = inbox;
    this.registry = registry;
    this.departures = departures;
    this.keepsSeatPastSession = room.opening.getKeepSeatNanos() > resumeWindow.toNanos();
  }

  /** A match takes a player who joins to be connected. */
  void seat(Player player) {
    departures.releaseFor(player);
    viewers.add(player, true);
    registry.enter(player, room, true);
    PushTarget session = registry.presence.find(player);
    if (!seated.containsKey(player)) {
      Known known = new Known();
      known.attachment = session == null ? PushTarget.AWAY : session.attachment();
      seated.put(player, known);
      if (known.attachment == PushTarget.AWAY) {
        inbox.add(Inputs.connected(player, false));
      }
      checkConnection(player);
    }
    if (session == null) {
      // The session ended before the registry knew of this seat.
      onSessionEnded(player);
    }
  }

  /** A match that has been restored takes everyone to be away, and they may have no session yet. */
  void reseat(Player player) {
    viewers.addAgain(player, true);
    registry.enter(player, room, true);
    seated.put(player, new Known());
    checkConnection(player);
  }

  /** The match never hears of spectators. */
  void addSpectator(Player player, boolean hasWatched, InputSender sender) {
    departures.releaseFor(player);
    if (!viewers.has(player, true)) {
      if (!viewers.has(player, false)
          && viewers.spectators() >= room.kind().rules().maxSpectators()) {
        sender.answer(null, new TactusException(409, "room_full", "No more may watch this room."));
        return;
      }
      if (hasWatched) {
        viewers.addAgain(player, false);
      } else {
        viewers.add(player, false);
      }
      registry.enter(player, room, false);
    }
    sender.answer(null, null);
    viewers.sync();
    if (registry.presence.find(player) == null) {
      onSessionEnded(player);
    }
  }

  void leave(Player player, InputSender sender) {
    if (viewers.has(player, false)) {
      remove(player, "");
      sender.answer(null, null);
    } else {
      inbox.admit(Inputs.leave(player, ""), sender);
    }
  }

  /** With no reason, the player has asked to leave. */
  void remove(Player player, String reason) {
    forget(player);
    dismiss(player, reason);
  }

  /** The player gets nothing more of the match. */
  void forget(Player player) {
    viewers.remove(player);
    seated.remove(player);
  }

  /** Ends the player's place, and tells them unless they have asked to leave. */
  void dismiss(Player player, String reason) {
    PushTarget session = registry.presence.find(player);
    // A session that began after the seat was given up has never heard of it.
    if (registry.exit(player, room) && session != null && !reason.isEmpty()) {
      viewers.tellKicked(session, reason);
    }
  }

  /** Tells the match of any change to the player's connection. */
  void checkConnection(Player player) {
    Known known = seated.get(player);
    if (known == null) {
      return;
    }
    PushTarget session = registry.presence.find(player);
    long attachment = session == null ? PushTarget.AWAY : session.attachment();
    if (attachment != known.attachment) {
      known.attachment = attachment;
      inbox.add(Inputs.connected(player, attachment != PushTarget.AWAY));
    }
    if (session != null && session.roundTripMillis() != known.roundTripMillis) {
      known.roundTripMillis = session.roundTripMillis();
      inbox.add(Inputs.roundTrip(player, known.roundTripMillis));
    }
  }

  /** Safe on any thread. */
  void onSessionEnded(Player player) {
    boolean keepsSeat = keepsSeatPastSession || room.pause.keepsSeats();
    if (!keepsSeat) {
      // A new login may come before the next step.
      registry.exit(player, room);
    }
    inbox.post(
        () -> {
          if (viewers.has(player, false)) {
            remove(player, "away");
          } else if (keepsSeat) {
            checkConnection(player);
          } else {
            inbox.add(Inputs.leave(player, "away"));
          }
        });
  }

  /**
   * Those for whom a close is kept: the seated, since any connection may be dead, and those in
   * {@code absent}. A node that stops would hear no acknowledgement, so it keeps none for the
   * connected.
   */
  List<Player> owedResult(String reason, List<Player> absent) {
    boolean isStopping = reason.equals("stopping");
    Stream<Player> owed =
        viewers.everyone().stream()
            .filter(player -> viewers.has(player, true))
            .filter(player -> !isStopping || !registry.presence.isConnected(player));
    return Stream.concat(owed, absent.stream()).distinct().toList();
  }

  /**
   * Takes the room out of the registry, so that nobody who hears of its end still finds it. Then it
   * runs {@code beforeFarewell}, and tells everyone.
   */
  void close(String reason, ByteString outcome, Runnable beforeFarewell) {
    registry.remove(room);
    viewers.tellClosed(reason, outcome, player -> registry.exit(player, room), beforeFarewell);
  }
}
