package dev.tactus.core.room;

import dev.tactus.api.Player;
import dev.tactus.core.journal.Input;
import dev.tactus.core.match.Inputs;
import dev.tactus.core.match.Match;
import dev.tactus.core.session.ClientRequest;
import dev.tactus.core.value.RawData;

/** Takes what players, services and gates want of a room to its door. Safe on any thread. */
record Doorman(LiveRoom room, RoomHost host, RoomInbox door, OutputDispatcher release) {
  /** Runs on the room's turn. */
  void hear(ClientRequest<RawData> request) {
    Player player = request.player();
    release.connections.check(player);
    door.admit(
        Inputs.say(player, request.action(), request.data(), request.key().orElse("")),
        InputSender.of(request));
  }

  void submit(Input input, InputSender sender) {
    door.offer(sender, () -> door.admit(input, sender));
  }

  void watch(Player player, InputSender sender) {
    door.offer(sender, () -> release.watch(player, sender));
  }

  void leave(Player player, InputSender sender) {
    door.offer(
        sender,
        () -> {
          if (release.audience.has(player, false)) {
            release.unseat(player, "");
            sender.hear(null, null);
          } else {
            door.admit(Inputs.leave(player, ""), sender);
          }
        });
  }

  void onPresenceChanged(Player player) {
    door.post(
        () -> {
          release.connections.check(player);
          release.audience.sync(player);
        });
  }

  void onStateMissed(Player player) {
    door.post(() -> release.audience.refresh(player));
  }

  /** Gives a gate the place again that a player had before a move, if they still have it. */
  void recall(Player player, boolean isSeat, InputSender sender) {
    door.offer(
        sender,
        () -> {
          if (!isSeat) {
            release.watch(player, sender);
          } else if (release.audience.has(player, true)) {
            host.directory.onPlacesChanged.accept(player);
            sender.hear(null, null);
          } else {
            sender.hear(null, Match.noSeat());
          }
        });
  }

  void onSessionEnded(Player player) {
    boolean keepsLonger =
        room.opening.getKeepSeatNanos() > host.conf.sessions().resumeWindow().toNanos();
    if (!keepsLonger) {
      host.directory.exit(player, room); // A login may come before the next step.
    }
    door.post(
        () -> {
          if (release.audience.has(player, false)) {
            release.unseat(player, "away");
          } else if (keepsLonger) {
            release.connections.check(player);
          } else {
            door.add(Inputs.leave(player, "away"));
          }
        });
  }
}
