package dev.tactus.core.session;

import dev.tactus.api.Connection;
import dev.tactus.api.Player;
import dev.tactus.api.service.Event;
import dev.tactus.spi.admin.PlayerControl;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The operations on sessions that may involve other gates. Safe on any thread. */
public interface SessionDirectory {

  /**
   * Makes this node the player's gate, and then begins the session.
   *
   * @param begin is told whether the session replaces one at another gate
   * @param replace drops the session, once the player has logged in at another gate
   */
  CompletionStage<?> enter(
      Player player,
      Connection connection,
      Function<Boolean, CompletionStage<?>> begin,
      Supplier<CompletionStage<?>> replace);

  /** The player's session here has ended. Services are told, unless there is another. */
  void exit(Player player);

  /** Whether the player has a session at any gate. */
  CompletionStage<Boolean> isOnline(Player player);

  /** The player's session at another gate. */
  CompletionStage<Optional<PlayerControl.Online>> describeElsewhere(Player player);

  /** Tells the services that listen. {@code player} is null for a connection with no login. */
  void raise(Event event, @Nullable Player player);

  /** Pushes to a player who has no session here. */
  void pushElsewhere(Player player, PushMessage push);

  void pushToAllElsewhere(PushMessage push);

  void kickElsewhere(Player player, String reason);

  /** Has the player's gate, if that is another node, push the results that they have missed. */
  void deliverResultsElsewhere(Player player);

  /** The login gates that a player must pass. */
  List<LoginGates.Gate> loginGates(Player player);

  boolean hasLoginNode();
}
