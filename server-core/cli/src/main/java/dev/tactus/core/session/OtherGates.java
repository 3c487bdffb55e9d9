package dev.tactus.core.session;

import dev.tactus.api.Connection;
import dev.tactus.api.Player;
import dev.tactus.api.service.Event;
import dev.tactus.core.service.Topics;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The players of the other nodes. By default there are none. Safe on any thread. */
interface OtherGates {
  OtherGates NONE = new OtherGates() {};

  /** What services hear of a change to a session. */
  enum News {
    NONE,
    ONLINE,
    RESYNC;

    void tell(Topics topics, Player player) {
      if (this != NONE) {
        topics.raise(
            this == ONLINE ? new Event.PlayerOnline(player) : new Event.PlayerResync(player));
      }
    }
  }

  default @Nullable FarSession find(Player player) {
    return null;
  }

  /** The login gates of the whole cluster, if there is one. */
  default Optional<List<Sessions.Gate>> loginGates(Player player) {
    return Optional.empty();
  }

  default boolean hasLoginNode() {
    return true;
  }

  default void onChanged(Session session, News news) {}

  default void onEnded(Session session) {}

  default void onClosed(Connection connection) {}

  default void pushToAll(PushMessage notice) {}

  default void kick(Player player, String reason) {}
}
