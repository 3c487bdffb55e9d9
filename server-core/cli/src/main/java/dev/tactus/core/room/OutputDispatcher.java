package dev.tactus.core.room;

import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.core.match.Output;
import dev.tactus.core.store.GroupLines;
import java.util.List;

/** Lets a step's outputs out of a room, in their order, and then answers the step's senders. */
final class OutputDispatcher {
  private final LiveRoom room;
  private final RoomHost host;
  final Viewers audience;
  final ConnectionTracker connections;
  private final GroupLines storeLines = new GroupLines();

  OutputDispatcher(LiveRoom room, RoomHost host) {
    this.room = room;
    this.host = host;
    this.audience = new Viewers(room.id, host, room.cell);
    this.connections = new ConnectionTracker(host.sessions, room.door);
  }

  void release(long tick, List<Output> outputs, List<InputSender> senders) {
    Output.Closed closed = null;
    for (Output output : outputs) {
      if (output instanceof Output.Push push) {
        audience.push(push);
      } else if (output instanceof Output.State state) {
        audience.show(tick, state);
      } else if (output instanceof Output.Answer answer) {
        audience.sync();
        senders.set(answer.input(), InputSender.NOBODY).hear(answer.data(), answer.failure());
      } else if (output instanceof Output.Seated seated) {
        seat(seated.player());
        senders.set(seated.input(), InputSender.NOBODY).hear(null, null);
      } else if (output instanceof Output.Unseated unseated) {
        unseat(unseated.player(), unseated.reason());
      } else if (output instanceof Output.Occupancy occupancy) {
        room.lobby.onOccupancy(room, occupancy);
      } else if (output instanceof Output.RoomCall errand) {
        new RoomCallRunner(room.id, room.kind, host, room.cell)
            .run(errand, storeLines)
            .thenAccept(room.door::add);
      } else if (output instanceof Output.Closed last) {
        closed = last;
      }
    }
    audience.sync();
    if (closed != null) {
      vacate();
    }
    senders.forEach(sender -> sender.hear(null, null));
    if (closed != null) {
      audience.tellClosed(closed.reason(), closed.outcome());
      room.onClosed(closed);
    }
  }

  /** Gives a recovered match's player their place, though they may have no session yet. */
  void reseat(Player player) {
    audience.add(player, true);
    host.directory.enter(player, room, true);
    connections.addAway(player);
  }

  private void seat(Player player) {
    audience.add(player, true);
    host.directory.enter(player, room, true);
    connections.add(player);
    if (host.sessions.find(player) == null) {
      room.doorman.onSessionEnded(player); // It ended before the directory knew of this seat.
    }
  }

  /** Spectators are no business of the match. */
  void watch(Player player, InputSender sender) {
    if (!audience.has(player, true)) {
      if (!audience.has(player, false)
          && audience.spectators() >= room.kind.rules().maxSpectators()) {
        sender.hear(null, new TactusException(409, "room_full", "No more may watch this room."));
        return;
      }
      audience.add(player, false);
      host.directory.enter(player, room, false);
    }
    sender.hear(null, null);
    audience.sync();
    if (host.sessions.find(player) == null) {
      room.doorman.onSessionEnded(player);
    }
  }

  void unseat(Player player, String reason) {
    // A session that began after the seat was given up has never heard of it.
    boolean knowsOfIt = host.directory.roomsOf(player).contains(room.id);
    host.directory.exit(player, room);
    audience.remove(player);
    connections.remove(player);
    if (knowsOfIt && !reason.isEmpty()) {
      audience.tellKicked(player, reason);
    }
  }

  /** Takes the room out of the directory, so that nobody who hears of its end still finds it. */
  void vacate() {
    host.directory.remove(room);
    audience.everyone().forEach(player -> host.directory.exit(player, room));
  }
}
