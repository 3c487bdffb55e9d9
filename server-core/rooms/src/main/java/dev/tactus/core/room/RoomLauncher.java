package dev.tactus.core.room;

import dev.tactus.core.config.Conf;
import dev.tactus.core.journal.Opening;
import dev.tactus.core.match.Kind;
import dev.tactus.core.match.Match;
import dev.tactus.core.recording.Recorders;
import dev.tactus.core.replay.MatchRestorer;
import dev.tactus.core.service.Services;
import dev.tactus.core.session.RouteTable;
import java.util.function.Consumer;

/** Starts the services that run matches, and has what they all share. Safe on any thread. */
public record RoomLauncher(
    Conf conf,
    Services services,
    RouteTable routes,
    RoomRegistry registry,
    Recorders recorders,
    RoomTicker ticker,
    RoomCallRunner calls,
    MatchFinalizer finalizer,
    Suspensions suspensions) {
  public LiveRoom open(RoomListing lobby, Opening opening) {
    return launch(
        new LiveRoom.Origin(
            lobby,
            lobby.kind(),
            opening,
            new Match(lobby.kind(), opening),
            0,
            0,
            1,
            StepWatcher.NONE),
        room -> room.stepper.start());
  }

  public LiveRoom resume(RoomListing lobby, MatchRestorer.Restored restored, Resumption how) {
    return launch(
        new LiveRoom.Origin(
            lobby,
            restored.kind(),
            restored.opening(),
            restored.match(),
            restored.position(),
            restored.snapshotNanos(),
            how.epoch(),
            how.watcher()),
        room -> room.stepper.resume(how));
  }

  private LiveRoom launch(LiveRoom.Origin origin, Consumer<LiveRoom> firstTurn) {
    Kind kind = origin.kind();
    return services.launch(
        kind.plugin(),
        kind.name() + "#" + origin.opening().getGameId(),
        cell -> new LiveRoom(origin, cell, this),
        firstTurn);
  }
}
