package dev.tactus.core.boot;

import dev.tactus.api.Player;
import dev.tactus.core.ownership.Keys;
import dev.tactus.core.ownership.Ownership;
import dev.tactus.core.room.RoomRegistry;
import dev.tactus.core.session.Gateway;
import dev.tactus.core.session.PlayerAdmin;
import dev.tactus.core.session.RequestRouter;
import dev.tactus.core.session.RoomRouter;
import dev.tactus.core.session.SessionDirectory;
import dev.tactus.core.session.SessionLifecycle;
import dev.tactus.spi.cluster.OwnerTable.Owner;
import java.util.Collection;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;

/** Wires the parts that differ between a node that has all sessions itself and one of a cluster. */
interface GateWiring {
  RoomRegistry registry();

  SessionDirectory directory();

  RoomRouter rooms();

  RequestRouter requests();

  /**
   * Answers other nodes' questions about this one's sessions, and takes the requests that they
   * relay.
   */
  default void serve(
      Gateway gateway, SessionLifecycle lifecycle, PlayerAdmin admin, Predicate<String> hasRoom) {}

  default Set<Integer> gatesOf(Collection<Player> players) {
    return Set.of();
  }

  CompletionStage<?> endLostSession(Player player, Owner session);

  default void reclaimSessions() {}

  /** The table has sessions only if a cluster has used the same journal before. */
  record Alone(
      RoomRegistry registry,
      SessionDirectory directory,
      RequestRouter requests,
      Ownership ownership)
      implements GateWiring {
    @Override
    public RoomRouter rooms() {
      return registry;
    }

    @Override
    public CompletionStage<?> endLostSession(Player player, Owner session) {
      return ownership.table.release(Keys.player(player), session);
    }
  }
}
