package dev.tactus.core.session;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tactus.api.Connection;
import dev.tactus.api.Player;
import dev.tactus.api.service.Event;
import dev.tactus.core.service.Topics;
import dev.tactus.spi.admin.PlayerControl;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The session directory of a node that holds all sessions itself. */
public record SingleGate(Sessions sessions, LoginGates gates, Topics topics)
    implements SessionDirectory {
  @Override
  public CompletionStage<?> enter(
      Player player,
      Connection connection,
      Function<Boolean, CompletionStage<?>> begin,
      Supplier<CompletionStage<?>> replace) {
    return begin.apply(false);
  }

  @Override
  public void exit(Player player) {
    topics.raise(new Event.PlayerOffline(player));
  }

  @Override
  public CompletionStage<Boolean> isOnline(Player player) {
    return completedFuture(sessions.find(player) != null);
  }

  @Override
  public CompletionStage<Optional<PlayerControl.Online>> describeElsewhere(Player player) {
    return completedFuture(Optional.empty());
  }

  @Override
  public void raise(Event event, @Nullable Player player) {
    topics.raise(event);
  }

  @Override
  public void pushElsewhere(Player player, PushMessage push) {}

  @Override
  public void pushToAllElsewhere(PushMessage push) {}

  @Override
  public void kickElsewhere(Player player, String reason) {}

  @Override
  public void deliverResultsElsewhere(Player player) {}

  @Override
  public List<LoginGates.Gate> loginGates(Player player) {
    return gates.inForce();
  }

  @Override
  public boolean hasLoginNode() {
    return true;
  }
}
