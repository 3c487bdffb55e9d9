package dev.tactus.core.session;

import dev.tactus.api.Connection;
import dev.tactus.api.Login;
import dev.tactus.api.Player;
import dev.tactus.api.Players;
import dev.tactus.api.Verdict;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.value.Lists;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gives each service its view of the players. Safe on any thread. */
public final class ServicePlayers implements Presence.Listener {
  private final SessionLifecycle lifecycle;
  private final Presence presence;
  private final LoginGates gates;
  private final Map<Player, List<Watch>> watches = new ConcurrentHashMap<>();

  public ServicePlayers(SessionLifecycle lifecycle, Presence presence, LoginGates gates) {
    this.lifecycle = lifecycle;
    this.presence = presence;
    this.gates = gates;
    presence.listen(this);
  }

  public Players of(ServiceCell cell) {
    return new View(cell);
  }

  @Override
  public void onChanged(Player player) {
    watches.getOrDefault(player, List.of()).forEach(watch -> watch.cell.post(watch::check));
  }

  @Override
  public void onSessionEnded(Player player) {
    onChanged(player);
  }

  private final class View implements Players {
    private final ServiceCell cell;

    View(ServiceCell cell) {
      this.cell = cell;
    }

    @Override
    public void push(Player player, int type, int action, @Nullable Object data) {
      PushMessage push = pushOf(type, action, data);
      if (!cell.group().isRevoked()) {
        lifecycle.push(player, push);
      }
    }

    @Override
    public void pushToAll(int type, int action, @Nullable Object data) {
      PushMessage push = pushOf(type, action, data);
      if (!cell.group().isRevoked()) {
        lifecycle.pushToAll(push);
      }
    }

    private PushMessage pushOf(int type, int action, @Nullable Object data) {
      return new PushMessage(
          Protocol.forPlugins(type), action, null, cell.plugin().values().forClients(data));
    }

    @Override
    public void kick(Player player, String reason) {
      if (!cell.group().isRevoked()) {
        lifecycle.kickEverywhere(player, reason);
      }
    }

    @Override
    public void gate(Function<Login, CompletionStage<Verdict>> decide) {
      cell.requireOwnTurn();
      gates.add(cell, decide);
    }

    @Override
    public void watch(Player player, Consumer<Optional<Connection>> handler) {
      cell.requireOwnTurn();
      CompletionStage<?> known = presence.follow(player);
      unwatch(player);
      Watch watch = new Watch(cell, player, handler);
      watches.merge(player, List.of(watch), Lists::concat);
      cell.own(watch);
      known.thenRun(() -> cell.post(watch::start));
    }

    @Override
    public void unwatch(Player player) {
      cell.requireOwnTurn();
      for (Watch watch : watches.getOrDefault(player, List.of())) {
        if (watch.cell.equals(cell)) {
          cell.disown(watch);
          watch.run();
        }
      }
    }
  }

  /** One service's watch of a player. Running it ends the watch. Used on that service's turn. */
  private final class Watch implements Runnable {
    final ServiceCell cell;
    private final Player player;
    private final Consumer<Optional<Connection>> handler;
    private boolean isStarted;
    private boolean isEnded;
    private Optional<Connection> told = Optional.empty();

    Watch(ServiceCell cell, Player player, Consumer<Optional<Connection>> handler) {
      this.cell = cell;
      this.player = player;
      this.handler = handler;
    }

    void start() {
      isStarted = true;
      tell(connection());
    }

    void check() {
      Optional<Connection> now = connection();
      if (isStarted && !now.equals(told)) {
        tell(now);
      }
    }

    private Optional<Connection> connection() {
      return Optional.ofNullable(presence.find(player)).map(PushTarget::connection);
    }

    private void tell(Optional<Connection> now) {
      told = now;
      if (!isEnded) {
        handler.accept(now);
      }
    }

    @Override
    public void run() {
      isEnded = true;
      watches.computeIfPresent(player, (same, all) -> Lists.withoutOrNull(all, this::equals));
      presence.unfollow(player);
    }
  }
}
