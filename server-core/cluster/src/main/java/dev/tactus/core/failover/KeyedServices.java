package dev.tactus.core.failover;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.tactus.api.TactusException;
import dev.tactus.api.service.ServiceType;
import dev.tactus.core.config.Conf;
import dev.tactus.core.link.Capabilities;
import dev.tactus.core.link.Mesh;
import dev.tactus.core.ownership.Keys;
import dev.tactus.core.ownership.Ownership;
import dev.tactus.core.packet.Mail;
import dev.tactus.core.packet.Value;
import dev.tactus.core.plugin.Generation;
import dev.tactus.core.plugin.PluginListener;
import dev.tactus.core.plugin.ServiceLauncher;
import dev.tactus.core.routing.KeyedRoutes;
import dev.tactus.core.routing.Mails;
import dev.tactus.core.service.Capability;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.Message;
import dev.tactus.core.service.PluginScope;
import dev.tactus.core.service.RemoteServices;
import dev.tactus.core.service.RequestMessage;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.service.ServiceGroup;
import dev.tactus.core.service.Services;
import dev.tactus.core.service.Stages;
import dev.tactus.core.store.StoreFence;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Runs the keyed services that this node owns. Each starts at its first message, and stops when
 * idle.
 */
public final class KeyedServices implements PluginListener {
  private static final Duration IDLE_TIME = Duration.ofMinutes(1);
  private static final Duration SWEEP_INTERVAL = Duration.ofSeconds(10);

  private record Offer(Generation plugin, ServiceType type) {}

  private final Mesh mesh;
  private final Capabilities capabilities;
  private final Ownership ownership;
  private final StoreFence store;
  private final Services services;
  private final ServiceLauncher launcher;
  private final Map<String, Offer> offers = new ConcurrentHashMap<>();

  /**
   * The handle of each key's service, from when the key is asked for until it has been released.
   */
  private final Map<String, CompletableFuture<Long>> handles = new ConcurrentHashMap<>();

  private final Map<Long, Instance> instances = new ConcurrentHashMap<>();

  public KeyedServices(
      Mesh mesh,
      Capabilities capabilities,
      Ownership ownership,
      StoreFence store,
      Services services,
      ServiceLauncher launcher) {
    this.mesh = mesh;
    this.capabilities = capabilities;
    this.ownership = ownership;
    this.store = store;
    this.services = services;
    this.launcher = launcher;
    mesh.answer(KeyedRoutes.ACTIVATE, this::activate);
    mesh.serve(KeyedRoutes.CALL, (from, mail, answer) -> addressee(mail).offer(mail, answer, true));
    mesh.serve(
        KeyedRoutes.SEND, (from, mail, answer) -> addressee(mail).offer(mail, answer, false));
    mesh.clock.repeat(SWEEP_INTERVAL, () -> instances.values().forEach(Instance::stopIfIdle));
  }

  private Instance addressee(Mail mail) {
    return Optional.ofNullable(instances.get(mail.getTo())).orElseThrow(Failures::moving);
  }

  @Override
  public CompletionStage<?> onStarting(Generation plugin) {
    plugin.onClose(() -> withdraw(plugin));
    if (plugin.phase() == PluginScope.Phase.SERVING) {
      onServing(plugin);
    }
    return completedFuture(null);
  }

  @Override
  public void onServing(Generation plugin) {
    for (ServiceType type :
        mesh.nodes.has(mesh.self, Conf.Role.GAME)
            ? plugin.serviceTypes(ServiceType.Start.BY_KEY)
            : List.<ServiceType>of()) {
      String name = plugin.id() + "/" + type.name();
      offers.put(name, new Offer(plugin, type));
      capabilities.advertise(Capability.KEYED_SERVICE, name, 0, true);
    }
  }

  @Override
  public void onReplaced(Generation plugin) {
    withdraw(plugin);
    instances.values().stream()
        .filter(one -> one.cell.plugin().equals(plugin))
        .forEach(Instance::stop);
  }

  /** Starts no more of this generation's services. */
  public void withdraw(Generation plugin) {
    offers.forEach(
        (name, offer) -> {
          if (offer.plugin().equals(plugin) && offers.remove(name, offer)) {
            capabilities.advertise(Capability.KEYED_SERVICE, name, 0, false);
          }
        });
  }

  private CompletionStage<Long> activate(KeyedRoutes.Key key) {
    String name = Keys.service(key.type(), key.key());
    CompletableFuture<Long> handle = new CompletableFuture<>();
    CompletableFuture<Long> known = handles.putIfAbsent(name, handle);
    if (known != null) {
      return known;
    }
    Ownership.Claim claim = ownership.begin(name).orElseThrow();
    claim.whenEnded().thenRun(() -> handles.remove(name));
    claim
        .acquire(null)
        .thenAccept(
            isOwn -> {
              Offer offer = offers.get(key.type());
              if (!isOwn || offer == null) {
                throw Failures.moving();
              }
              new Instance(offer, key, claim).start(handle);
            })
        .exceptionallyCompose(
            failure -> claim.release().thenRun(() -> handle.completeExceptionally(failure)));
    return handle;
  }

  /** A service that has ended can't have seen the message, so its next instance may have it. */
  private static TactusException asUnseen(TactusException why) {
    return Failures.isOneOf(why, "gone", "node_lost") ? Failures.moving() : why;
  }

  /** A handler may pass on another call's "moving", which would make the route send this again. */
  private static CompletableFuture<Value> handlersReply(CompletableFuture<Value> answer) {
    CompletableFuture<Value> reply = new CompletableFuture<>();
    Stages.forward(
        reply.exceptionallyCompose(
            why -> failedFuture(Failures.isUnseen(why) ? Failures.nodeLost() : why)),
        answer);
    return reply;
  }

  /** One key's service, and those that it has launched. */
  private final class Instance {
    final ServiceCell cell;
    private final Ownership.Claim claim;
    private final ServiceGroup group;
    private volatile long lastUse = mesh.clock.nanos();

    Instance(Offer offer, KeyedRoutes.Key key, Ownership.Claim claim) {
      this.claim = claim;
      this.group = new ServiceGroup(key.type(), key.key(), claim);
      this.cell = launcher.startKeyed(offer.plugin(), offer.type(), key.key(), group);
    }

    void start(CompletableFuture<Long> handle) {
      instances.put(cell.handle(), this);
      if (!claim.moveTo(Ownership.State.LIVE)) {
        group.revoke();
      }
      cell.post(
          Message.of(
              () -> handle.complete(cell.handle()),
              why -> handle.completeExceptionally(asUnseen(why))));
      cell.onExit(this::onExit);
      if (cell.plugin().phase() != PluginScope.Phase.SERVING) {
        stop();
      }
    }

    void offer(Mail mail, CompletableFuture<Value> answer, boolean isCall) {
      lastUse = mesh.clock.nanos();
      RequestMessage message =
          Mails.open(mail, isCall ? handlersReply(answer) : null, mesh.clock).addressedTo(cell);
      cell.offer(
          message.wrap(
              () -> {
                if (claim.state() != Ownership.State.LIVE) {
                  answer.completeExceptionally(Failures.moving());
                  message.reject(Failures.moving());
                  return;
                }
                if (!isCall) {
                  answer.complete(Value.getDefaultInstance());
                }
                if (mail.getMethod().equals(RemoteServices.STOP)) {
                  stop();
                } else {
                  message.deliver();
                }
              },
              why -> answer.completeExceptionally(asUnseen(why))));
    }

    private boolean isUnused() {
      return mesh.clock.nanos() - lastUse >= IDLE_TIME.toNanos();
    }

    void stopIfIdle() {
      if (isUnused()) {
        cell.post(
            () -> {
              if (isUnused() && cell.isIdle()) {
                stop();
              }
            });
      }
    }

    /** It takes no more messages, and first finishes what it has begun. */
    void stop() {
      if (claim.moveFrom(Ownership.State.LIVE, Ownership.State.LEAVING)) {
        services.whenQuiet(List.of(cell), services.callTimeout()).thenRun(cell::stop);
      }
    }

    /** The next instance must read all that this one has written. */
    private void onExit() {
      claim.moveTo(Ownership.State.LEAVING);
      instances.remove(cell.handle());
      services
          .stop(group)
          .thenCompose(stopped -> store.settle())
          .thenCompose(settled -> claim.release());
    }
  }
}
