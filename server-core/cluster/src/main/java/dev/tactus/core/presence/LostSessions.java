package dev.tactus.core.presence;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tactus.api.Player;
import dev.tactus.api.service.Event;
import dev.tactus.core.link.Mesh;
import dev.tactus.core.ownership.Keys;
import dev.tactus.core.ownership.Ownership;
import dev.tactus.core.service.Stages;
import dev.tactus.spi.cluster.OwnerTable.Owner;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** Ends the sessions of a lost gate, unless their players come back at another in time. */
public record LostSessions(
    Mesh mesh, Ownership ownership, PlayerEvents events, Duration resumeWindow) {
  /** Completes once the player's key has left the lost gate. */
  public CompletionStage<?> end(Player player, Owner session) {
    String key = Keys.player(player);
    if (!mesh.nodes.hasOpened() && mesh.nodes.otherGameNodes().isEmpty()) {
      // The whole cluster is starting, so no service knows of this session.
      return ownership.release(key, session);
    }
    events.raiseClosed(player, session);
    return Stages.after(mesh.clock, resumeWindow)
        .thenCompose(over -> ownership.awaitOwnerOf(key))
        .thenCompose(
            now ->
                now.equals(Optional.of(session)) ? expire(player, session) : completedFuture(null));
  }

  private CompletionStage<Void> expire(Player player, Owner session) {
    return ownership
        .release(Keys.player(player), session)
        .thenAccept(
            next -> {
              if (next.isEmpty()) {
                events.raise(new Event.PlayerOffline(player), player);
              }
            });
  }
}
