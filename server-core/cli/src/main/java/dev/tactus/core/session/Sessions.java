package dev.tactus.core.session;

import static java.util.Objects.requireNonNull;

import dev.tactus.api.Login;
import dev.tactus.api.Player;
import dev.tactus.api.Players;
import dev.tactus.api.Verdict;
import dev.tactus.core.service.Capability;
import dev.tactus.core.service.ServiceCell;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Who is online, and who decides that. Safe on any thread. */
public final class Sessions {
  /** A service's handler that decides logins. */
  record Gate(long handle, String method) {}

  volatile RoomRouter seats;
  volatile OtherGates others = OtherGates.NONE;
  private final Map<Gate, ServiceCell> gates = Collections.synchronizedMap(new LinkedHashMap<>());
  final Map<Player, Session> online = new ConcurrentHashMap<>();
  private final AtomicLong lastNumber = new AtomicLong();
  private volatile @Nullable SessionLifecycle presence;

  public Sessions(RoomRouter seats, MeterRegistry meters) {
    this.seats = seats;
    Gauge.builder("players", online::size).register(meters);
  }

  void join(RoomRouter everywhere, OtherGates gates, long firstNumber) {
    seats = everywhere;
    others = gates;
    lastNumber.set(firstNumber);
  }

  /** For a connection or an attachment. No other in the cluster has it. */
  long nextNumber() {
    return lastNumber.incrementAndGet();
  }

  /** The player's session, at whichever gate. */
  public @Nullable PushTarget find(Player player) {
    Session own = online.get(player);
    FarSession far = others.find(player);
    return far != null && (own == null || far.rank() > own.rank) ? far : own;
  }

  /** The node that has the player's session, where this one is {@code self}. */
  public OptionalInt gateOf(Player player, int self) {
    PushTarget session = find(player);
    return session == null
        ? OptionalInt.empty()
        : OptionalInt.of(session instanceof FarSession far ? far.gate() : self);
  }

  /** How many are online at this node. */
  public int count() {
    return online.size();
  }

  void onChanged(Session session, OtherGates.News news) {
    others.onChanged(session, news);
    seats.onPresenceChanged(session.player);
  }

  void serveBy(SessionLifecycle started) {
    presence = started;
  }

  /** This node's login gates, but for those whose successors have taken over. */
  List<Gate> gates() {
    synchronized (gates) {
      return gates.entrySet().stream()
          .filter(gate -> gate.getValue().plugin().listens(gate.getValue()))
          .map(Map.Entry::getKey)
          .toList();
    }
  }

  void onClosed(ClientConnection peer) {
    onLoginTurn(present -> present.drop(peer));
  }

  void pushToAll(PushMessage notice) {
    online.values().forEach(session -> session.push(notice));
    others.pushToAll(notice);
  }

  ServiceCell loginService() {
    return requireNonNull(presence, "the login service has not started").cell;
  }

  void onLoginTurn(Consumer<SessionLifecycle> task) {
    SessionLifecycle present = presence;
    if (present != null) {
      present.cell.post(() -> task.accept(present));
    }
  }

  /** A service's view. */
  public Players of(ServiceCell cell) {
    return new Players() {
      @Override
      public void push(Player player, int type, int action, @Nullable Object data) {
        PushMessage notice = notice(type, action, data);
        PushTarget session = find(player);
        if (session != null) {
          session.push(notice);
        }
      }

      @Override
      public void pushToAll(int type, int action, @Nullable Object data) {
        Sessions.this.pushToAll(notice(type, action, data));
      }

      private PushMessage notice(int type, int action, @Nullable Object data) {
        return new PushMessage(
            Protocol.forPlugins(type), action, null, cell.plugin().values().forClients(data));
      }

      @Override
      public void kick(Player player, String reason) {
        onLoginTurn(present -> present.kick(player, reason));
        others.kick(player, reason);
      }

      @Override
      public void gate(Function<Login, CompletionStage<Verdict>> decide) {
        cell.requireOwnTurn();
        Gate gate =
            new Gate(
                cell.handle(),
                "tactus:gate-" + List.copyOf(gates.values()).stream().filter(cell::equals).count());
        cell.on(
            gate.method(),
            Login.class,
            call -> call.replyWith(decide.apply(call.data()).thenAccept(Gateway::enforce)));
        gates.put(gate, cell);
        cell.own(() -> gates.remove(gate));
        cell.advertise(Capability.LOGIN_GATE, cell.name() + " " + gate.method());
      }
    };
  }
}
