package dev.tactus.core.session;

import dev.tactus.api.Login;
import dev.tactus.api.Verdict;
import dev.tactus.core.service.Capability;
import dev.tactus.core.service.PluginScope;
import dev.tactus.core.service.RemoteServices;
import dev.tactus.core.service.ServiceCell;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The handlers with which this node's services decide logins. The gate of a service that has failed
 * stays, with no handler, and so keeps players out. Safe on any thread.
 */
public final class LoginGates {
  private static final Logger LOG = LoggerFactory.getLogger("plugins");

  /** No service has this handle, so a call to it fails with 503. */
  private static final long NOBODY = 0;

  public record Gate(long handle, String method) {}

  private record Held(ServiceCell cell, String method) {
    String name() {
      return cell.name() + " " + method;
    }

    boolean hasPlaceOf(Held other) {
      return cell.plugin().equals(other.cell.plugin()) && name().equals(other.name());
    }
  }

  private final RemoteServices remote;
  private final Consumer<PluginScope> onAdded;
  private final List<Held> live = new ArrayList<>();
  private final List<Held> failed = new ArrayList<>();

  public LoginGates(RemoteServices remote, Consumer<PluginScope> onAdded) {
    this.remote = remote;
    this.onAdded = onAdded;
  }

  /** Call on the service's turn. The gate replaces a failed one of the same type of service. */
  synchronized void add(ServiceCell cell, Function<Login, CompletionStage<Verdict>> decide) {
    Held gate = new Held(cell, "tactus:gate-" + gatesOf(cell).count());
    cell.on(
        gate.method(),
        Login.class,
        call -> call.replyWith(decide.apply(call.data()).thenAccept(Gateway::enforce)));
    live.add(gate);
    cell.own(() -> remove(gate));
    cell.advertise(Capability.LOGIN_GATE, gate.name());
    failed.stream().filter(gate::hasPlaceOf).findFirst().ifPresent(this::dropFailed);
    onAdded.accept(cell.plugin());
  }

  private Stream<Held> gatesOf(ServiceCell cell) {
    return live.stream().filter(gate -> gate.cell().equals(cell));
  }

  private synchronized void remove(Held gate) {
    live.remove(gate);
  }

  /** Call before a service ends that didn't choose to, and that nobody has asked to stop. */
  public synchronized void onFailing(ServiceCell cell) {
    if (cell.plugin().phase() == PluginScope.Phase.REPLACED) {
      return;
    }
    for (Held gate : gatesOf(cell).filter(one -> !failed.contains(one)).toList()) {
      failed.add(gate);
      if (cell.plugin().phase() == PluginScope.Phase.SERVING) {
        remote.advertise(Capability.LOGIN_GATE, gate.name(), NOBODY, true);
        LOG.error(
            "Logins are refused, since {} had a login gate and has failed. Reload or disable the plugin {}",
            cell.label(),
            cell.plugin().id());
      }
    }
  }

  /** Lets players past the gates that these failed services have left. */
  public synchronized void dropFailed(Predicate<ServiceCell> which) {
    failed.stream().filter(gate -> which.test(gate.cell())).toList().forEach(this::dropFailed);
  }

  private void dropFailed(Held gate) {
    failed.remove(gate);
    if (gate.cell().plugin().phase() != PluginScope.Phase.STAGED
        && failed.stream().noneMatch(gate::hasPlaceOf)) {
      remote.advertise(Capability.LOGIN_GATE, gate.name(), NOBODY, false);
    }
  }

  public synchronized boolean hasFailed(PluginScope plugin) {
    return failed.stream().anyMatch(gate -> gate.cell().plugin().equals(plugin));
  }

  /** How many working gates the plugin has. */
  public synchronized int countOf(PluginScope plugin) {
    return (int)
        live.stream()
            .filter(gate -> gate.cell().plugin().equals(plugin) && !failed.contains(gate))
            .count();
  }

  /** The login gates of all services, except those that a reload has replaced. */
  synchronized List<Gate> inForce() {
    return Stream.concat(failed.stream(), live.stream())
        .filter(gate -> gate.cell().plugin().listens(gate.cell()))
        .map(gate -> new Gate(gate.cell().handle(), gate.method()))
        .toList();
  }
}
