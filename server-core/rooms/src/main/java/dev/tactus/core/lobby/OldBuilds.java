package dev.tactus.core.lobby;

import dev.tactus.core.build.KindCatalog;
import dev.tactus.core.io.PeriodicTask;
import dev.tactus.core.match.Kind;
import dev.tactus.core.plugin.Reloader;
import dev.tactus.core.room.RoomRegistry;
import dev.tactus.core.room.Suspensions;
import dev.tactus.core.service.ServiceCell;
import java.time.Duration;

/** Unloads the builds that were loaded for records, once nothing runs on them. */
public record OldBuilds(
    KindCatalog catalog,
    Lobbies lobbies,
    RoomRegistry rooms,
    Suspensions suspensions,
    Reloader reloader)
    implements PeriodicTask.Work {
  /** A kind must be unused at two checks, which leaves its finder the time to begin using it. */
  private static final Duration INTERVAL = Duration.ofSeconds(5);

  @Override
  public Duration run() {
    // A suspended match would load its build again at each of its attempts.
    if (!suspensions.list().isEmpty()) {
      return INTERVAL;
    }
    for (Kind kind : catalog.forgetUnused(this::isInUse)) {
      lobbies.existing(kind).ifPresent(lobby -> stopWhenIdle(lobby.cell));
    }
    catalog.takeUnusedGenerations().forEach(reloader::retire);
    return INTERVAL;
  }

  private boolean isInUse(Kind kind) {
    return kind.plugin().isHeld()
        || (rooms.countOn(kind.plugin()) > 0
            && rooms.all().stream().anyMatch(room -> room.kind().equals(kind)));
  }

  /** A lobby may still be reporting the close of a match that had ended before it was recovered. */
  private static void stopWhenIdle(ServiceCell lobby) {
    Runnable release = lobby.plugin().hold();
    lobby.onExit(release);
    lobby.post(
        () ->
            lobby
                .timers()
                .every(
                    Duration.ofSeconds(1),
                    () -> {
                      if (lobby.isIdle()) {
                        lobby.exit();
                      }
                    }));
  }
}
