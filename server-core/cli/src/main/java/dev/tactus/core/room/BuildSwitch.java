package dev.tactus.core.room;

import static java.util.Objects.requireNonNullElse;

import dev.tactus.core.journal.Snapshot;
import dev.tactus.core.match.Match;
import dev.tactus.core.match.Output;
import dev.tactus.core.replay.Divergence;
import dev.tactus.core.replay.Replayer;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A match, restored on another build from a snapshot that it has just given. */
record BuildSwitch(Lobby lobby, Match match, Snapshot snapshot) {
  private static final Logger LOG = LoggerFactory.getLogger("rooms");

  /** The lobby of the current build, if that isn't the room's and wants the kind's rooms. */
  static Optional<Lobby> wantedBy(RoomRegistry directory, LiveRoom room) {
    return directory.lobbies().stream()
        .filter(
            lobby ->
                lobby.kind.name().equals(room.kind.name()) && lobby.kind.rules().followsReloads())
        .filter(
            lobby ->
                !lobby.equals(room.lobby)
                    && lobby.kind.plugin().id().equals(room.kind.plugin().id()))
        .findAny();
  }

  /** Empty if the match must stay on its build. The old match is untouched either way. */
  static Optional<BuildSwitch> of(LiveRoom room, Match old, Lobby lobby) {
    try {
      if (lobby.kind.rules().tickHertz() != room.opening.getTickHertz()) {
        throw new IllegalStateException("the new one has another tick rate");
      }
      Snapshot snapshot = snapshotFor(Replayer.constructed(lobby.kind, room.opening), old);
      return Optional.of(
          new BuildSwitch(
              lobby, Replayer.from(snapshot, lobby.kind, room.opening).match(), snapshot));
    } catch (Divergence | RuntimeException | LinkageError unfit) {
      LOG.error(
          "Room {} of {} stays on its old build: {}",
          room.id,
          room.kind.name(),
          requireNonNullElse(unfit.getCause(), unfit).toString());
      return Optional.empty();
    }
  }

  private static Snapshot snapshotFor(Match sample, Match old) {
    try {
      return old.snapshotFor(sample);
    } finally {
      sample.dispose();
    }
  }

  /** The match's occupancy, and then what players must now be shown. */
  List<Output> standing() {
    return match.standing().stream()
        .filter(output -> !(output instanceof Output.RoomCall))
        .toList();
  }
}
