package dev.tactus.core.room;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import dev.tactus.api.Player;
import dev.tactus.core.journal.Opening;
import dev.tactus.core.session.Protocol;
import dev.tactus.core.session.PushMessage;
import dev.tactus.core.session.PushTarget;
import dev.tactus.core.session.RoomInfo;
import dev.tactus.core.state.PushSender;
import dev.tactus.core.state.Viewers;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.core.value.Json;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Tells players that their match is paused, and that it goes on. It works off the room's turn,
 * since the room may be stuck or not running at all. Safe on any thread.
 */
public final class PausedRooms {
  private static final Json PAUSED = new Json("{\"paused\":true}".getBytes(UTF_8));
  private static final Json RESUMED = new Json("{\"paused\":false}".getBytes(UTF_8));

  /** Keeps the seats of a match that isn't running, so that a login lists it. */
  private record Placeholder(RoomInfo info) implements Joinable {
    @Override
    public long epoch() {
      return 0;
    }

    @Override
    public boolean isLeaving() {
      return false;
    }

    @Override
    public void onPresenceChanged(Player player) {}

    @Override
    public void onSessionEnded(Player player) {}

    @Override
    public void resendState(Player player) {}
  }

  /** {@code told} has the attachment on which each player has heard of the pause. */
  private record Pause(Joinable room, Map<Player, Long> told) {}

  private final RoomRegistry registry;
  private final Scheduler clock;
  private final Map<String, Pause> byId = new ConcurrentHashMap<>();

  PausedRooms(RoomRegistry registry, Scheduler clock) {
    this.registry = registry;
    this.clock = clock;
  }

  public static PushMessage pushOf(String room, boolean isPaused) {
    return new PushMessage(Protocol.ROOMS, Protocol.PAUSED, room, isPaused ? PAUSED : RESUMED);
  }

  /** Whether this push, which may have come from another node, says that its room is paused. */
  public static boolean isPause(PushMessage push) {
    return Arrays.equals(requireNonNull(push.data()).json(), PAUSED.json());
  }

  boolean has(String room) {
    return byId.containsKey(room);
  }

  synchronized void pause(Joinable room) {
    Pause earlier = byId.get(room.id());
    Pause pause = new Pause(room, earlier == null ? new HashMap<>() : earlier.told());
    byId.put(room.id(), pause);
    registry.playersIn(room).forEach(player -> tell(room.id(), player));
  }

  /** In a cluster it doesn't: the gates know the seats, and tell of a room that they can't find. */
  public boolean holdsSeats() {
    return registry.directory.equals(SeatDirectory.LOCAL);
  }

  /** Keeps these players in a match that isn't running, until it plays again or is closed. */
  public synchronized void holdSeats(Opening match, Collection<Player> players) {
    Placeholder room = new Placeholder(Joinable.infoOf(match));
    if (holdsSeats() && registry.playersIn(room).isEmpty()) {
      players.forEach(player -> registry.enter(player, room, true));
      pause(room);
    }
  }

  /** The session's lock may be held, and a login's reply must come first, so this tells later. */
  void onPresenceChanged(Player player, String room) {
    if (has(room)) {
      clock.after(Duration.ZERO, () -> tell(room, player));
    }
  }

  private synchronized void tell(String room, Player player) {
    Pause pause = byId.get(room);
    PushTarget session = registry.presence.find(player);
    if (pause != null
        && session != null
        && !Objects.equals(pause.told().put(player, session.attachment()), session.attachment())) {
      push(pause.room(), player, pushOf(room, true));
    }
  }

  /** The match plays again, in the room that was paused or in one that has restored it. */
  synchronized void resume(LiveRoom room) {
    Pause pause = byId.remove(room.id());
    if (pause != null) {
      List<Player> present = registry.playersIn(room);
      for (Player player : registry.playersIn(pause.room())) {
        if (!pause.room().equals(room)) {
          registry.exit(player, pause.room());
        }
        // A record doesn't say who was kicked, so a placeholder may have kept a seat that is gone.
        push(
            room,
            player,
            present.contains(player)
                ? pushOf(room.id(), false)
                : Viewers.closedPush(room.id(), "away", ByteString.EMPTY, true));
      }
    }
  }

  /** A match that wasn't running has been closed. */
  public synchronized void close(String id, String reason) {
    Pause pause = byId.remove(id);
    if (pause != null) {
      for (Player player : registry.playersIn(pause.room())) {
        registry.exit(player, pause.room());
        push(pause.room(), player, Viewers.closedPush(id, reason, ByteString.EMPTY, false));
      }
    }
  }

  void forget(LiveRoom room) {
    byId.computeIfPresent(room.id(), (same, pause) -> pause.room().equals(room) ? null : pause);
  }

  private void push(Joinable room, Player player, PushMessage push) {
    PushTarget session = registry.presence.find(player);
    if (session != null) {
      PushSender sender = registry.directory.senderOf(room);
      sender.push(session, push, false);
      sender.flush();
    }
  }
}
