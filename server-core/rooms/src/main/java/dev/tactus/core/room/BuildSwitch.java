package dev.tactus.core.room;

import static java.util.Objects.requireNonNullElse;

import dev.tactus.core.journal.Opening;
import dev.tactus.core.journal.Snapshot;
import dev.tactus.core.match.Kind;
import dev.tactus.core.match.Match;
import dev.tactus.core.match.Output;
import dev.tactus.core.replay.Divergence;
import dev.tactus.core.replay.Replayer;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A match that has moved to another build, and the snapshot that it begins with there. */
record BuildSwitch(Match match, Snapshot snapshot) {
  private static final Logger LOG = LoggerFactory.getLogger("rooms");

  /** Empty if the match must stay on its build. The old match is untouched either way. */
  static Optional<BuildSwitch> of(LiveRoom room, Match old, Kind kind) {
    try {
      if (kind.rules().tickHertz() != room.opening.getTickHertz()) {
        throw new IllegalStateException("the new one has another tick rate");
      }
      Match migrated =
          Replayer.fromOtherBuild(
                  snapshotFor(Replayer.constructed(kind, room.opening), old, room.opening),
                  kind,
                  room.opening)
              .match();
      return Optional.of(readBack(migrated, kind, room.opening));
    } catch (Divergence | RuntimeException | LinkageError unfit) {
      LOG.error(
          "Room {} of {} stays on its old build: {}",
          room.id(),
          kind.name(),
          requireNonNullElse(unfit.getCause(), unfit).toString());
      return Optional.empty();
    }
  }

  /** The room goes on with what the new build reads from its own snapshot, as a replay will. */
  private static BuildSwitch readBack(Match migrated, Kind kind, Opening opening)
      throws Divergence {
    try {
      Snapshot snapshot = migrated.snapshot();
      return new BuildSwitch(Replayer.readBack(migrated, snapshot, kind, opening), snapshot);
    } finally {
      migrated.dispose();
    }
  }

  private static Snapshot snapshotFor(Match sample, Match old, Opening opening) throws Divergence {
    try {
      return Replayer.wholeSnapshotFor(sample, old, opening);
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
