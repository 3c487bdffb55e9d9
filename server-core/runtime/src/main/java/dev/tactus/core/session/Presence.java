package dev.tactus.core.session;

import dev.tactus.api.Player;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Says whether players are online and connected, at whichever gate. Safe on any thread. */
public interface Presence {
  /** Is told of changes to players. It is called on any thread, and must not block. */
  interface Listener {
    /** The player's connection or round-trip time may have changed. */
    void onChanged(Player player);

    void onSessionEnded(Player player);
  }

  /** Null if the player is offline. A cluster knows only of the players that this node follows. */
  @Nullable PushTarget find(Player player);

  default boolean isConnected(Player player) {
    PushTarget session = find(player);
    return session != null && session.attachment() != PushTarget.AWAY;
  }

  /** Completes once {@link #find} knows of the player. That lasts until {@link #unfollow}. */
  CompletionStage<?> follow(Player player);

  /** Undoes one {@link #follow}. */
  void unfollow(Player player);

  void listen(Listener listener);
}
