package dev.tactus.api;

import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The players who are online. A player stays online through a dropped connection, for the conf's
 * {@code resume_window}.
 */
@Provided
public interface Players {
  /** Pushes to a player once and in order, across a resume too. One who is offline gets nothing. */
  void push(Player player, int type, int action, @Nullable Object data);

  /** Pushes to everyone who is online. The data is encoded once. */
  void pushToAll(int type, int action, @Nullable Object data);

  /**
   * Gives {@code handler} the player's connection on this service's turn: soon after this call, and
   * again at each change. It is empty while the player has none. Unlike listening for {@code
   * Event.OfPlayer}, this makes the node hear of this player only. A second watch of the same
   * player replaces the first.
   */
  void watch(Player player, Consumer<Optional<Connection>> handler);

  /** Ends a {@link #watch}, as the end of the service does. */
  void unwatch(Player player);

  /** Ends a player's session, and tells their client why. They may log in again. */
  void kick(Player player, String reason);

  /**
   * Has this service decide each login, as long as it lives. A gate that fails keeps players out.
   */
  void gate(Function<Login, CompletionStage<Verdict>> gate);
}
