package dev.tactus.core.session;

import dev.tactus.api.Login;
import dev.tactus.api.Verdict;
import dev.tactus.core.service.Capability;
import dev.tactus.core.service.ServiceCell;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/** The handlers with which this node's services decide logins. Safe on any thread. */
public final class LoginGates {
  public record Gate(long handle, String method) {}

  private final Map<Gate, ServiceCell> gates = new LinkedHashMap<>();

  /** Call on the service's turn. */
  synchronized void add(ServiceCell cell, Function<Login, CompletionStage<Verdict>> decide) {
    Gate gate =
        new Gate(
            cell.handle(), "tactus:gate-" + gates.values().stream().filter(cell::equals).count());
    cell.on(
        gate.method(),
        Login.class,
        call -> call.replyWith(decide.apply(call.data()).thenAccept(Gateway::enforce)));
    gates.put(gate, cell);
    cell.own(() -> remove(gate));
    cell.advertise(Capability.LOGIN_GATE, cell.name() + " " + gate.method());
  }

  private synchronized void remove(Gate gate) {
    gates.remove(gate);
  }

  /** The login gates of all services, except those that a reload has replaced. */
  synchronized List<Gate> inForce() {
    return gates.entrySet().stream()
        .filter(gate -> gate.getValue().plugin().listens(gate.getValue()))
        .map(Map.Entry::getKey)
        .toList();
  }
}
