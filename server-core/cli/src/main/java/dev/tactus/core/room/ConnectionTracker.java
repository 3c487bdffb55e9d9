package dev.tactus.core.room;

import dev.tactus.api.Player;
import dev.tactus.core.match.Inputs;
import dev.tactus.core.session.PushTarget;
import dev.tactus.core.session.Session;
import dev.tactus.core.session.Sessions;
import java.util.HashMap;
import java.util.Map;

/**
 * Keeps a match told of its players' connections. It compares each session with what the match last
 * heard, so news that comes late or twice does no harm.
 */
final class ConnectionTracker {
  private static final class Heard {
    long attachment = Session.AWAY;
    int roundTripMillis;
  }

  private final Sessions sessions;
  private final RoomInbox door;
  private final Map<Player, Heard> heard = new HashMap<>();

  ConnectionTracker(Sessions sessions, RoomInbox door) {
    this.sessions = sessions;
    this.door = door;
  }

  /** A match takes a player who joins to be connected. */
  void add(Player player) {
    if (!heard.containsKey(player)) {
      PushTarget session = sessions.find(player);
      Heard state = new Heard();
      state.attachment = session == null ? Session.AWAY : session.attachment();
      heard.put(player, state);
      if (state.attachment == Session.AWAY) {
        door.add(Inputs.connected(player, false));
      }
      check(player);
    }
  }

  /** A match that has been recovered takes everyone to be away. */
  void addAway(Player player) {
    heard.put(player, new Heard());
    check(player);
  }

  void remove(Player player) {
    heard.remove(player);
  }

  void check(Player player) {
    Heard state = heard.get(player);
    if (state == null) {
      return;
    }
    PushTarget session = sessions.find(player);
    long attachment = session == null ? Session.AWAY : session.attachment();
    if (attachment != state.attachment) {
      state.attachment = attachment;
      door.add(Inputs.connected(player, attachment != Session.AWAY));
    }
    if (session != null && session.roundTripMillis() != state.roundTripMillis) {
      state.roundTripMillis = session.roundTripMillis();
      door.add(Inputs.roundTrip(player, state.roundTripMillis));
    }
  }
}
