package dev.tactus.core.session;

import dev.tactus.api.Connection;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.spi.wire.Data;
import dev.tactus.spi.wire.Inbound;
import org.jspecify.annotations.Nullable;

/** Where a request has come from: a connection of this node, or a gate. Safe on any thread. */
public interface RequestSource {
  Connection connection();

  @Nullable Player player();

  void sendReply(Inbound to, @Nullable Data data);

  /** Never throws. */
  void sendFailure(Inbound to, TactusException failure);

  /** The request no longer counts as in flight. */
  default void onSettled(Inbound envelope) {}
}
