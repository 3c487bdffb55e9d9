package dev.tactus.core.session;

import dev.tactus.api.Login;
import dev.tactus.api.Player;
import dev.tactus.api.Players;
import dev.tactus.api.Verdict;
import dev.tactus.core.service.ServiceCell;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Who is online, and who decides that. Safe on any thread. */
public final class Sessions {
  /** A service's handler that decides logins. */
  record Gate(ServiceCell cell, String method) {}

  final Seats seats;
  final List<Gate> gates = new CopyOnWriteArrayList<>();
  final Map<Player, Session> online = new ConcurrentHashMap<>();
  private volatile @Nullable Presence presence;

  public Sessions(Seats seats, MeterRegistry meters) {
    this.seats = seats;
    Gauge.builder("players", online::size).register(meters);
  }

  public @Nullable Session find(Player player) {
    return online.get(player);
  }

  void serveBy(Presence started) {
    presence = started;
  }

  void onClosed(Peer peer) {
    onLoginTurn(present -> present.drop(peer));
  }

  private void onLoginTurn(Consumer<Presence> task) {
    Presence present = presence;
    if (present != null) {
      present.cell.post(() -> task.accept(present));
    }
  }

  /** A service's view. */
  public Players of(ServiceCell cell) {
    return new Players() {
      @Override
      public void push(Player player, int type, int action, @Nullable Object data) {
        Notice notice = notice(type, action, data);
        Session session = find(player);
        if (session != null) {
          session.push(notice);
        }
      }

      @Override
      public void pushToAll(int type, int action, @Nullable Object data) {
        Notice notice = notice(type, action, data);
        online.values().forEach(session -> session.push(notice));
      }

      private Notice notice(int type, int action, @Nullable Object data) {
        return new Notice(
            Protocol.forPlugins(type), action, null, cell.owner().values().forClients(data));
      }

      @Override
      public void kick(Player player, String reason) {
        onLoginTurn(present -> present.kick(player, reason));
      }

      @Override
      public void gate(Function<Login, CompletionStage<Verdict>> decide) {
        cell.requireOwnTurn();
        Gate gate =
            new Gate(
                cell,
                "tactus:gate-" + gates.stream().filter(one -> one.cell().equals(cell)).count());
        cell.on(
            gate.method(),
            Login.class,
            call -> call.replyWith(decide.apply(call.data()).thenAccept(Gateway::enforce)));
        gates.add(gate);
        cell.own(() -> gates.remove(gate));
      }
    };
  }
}
