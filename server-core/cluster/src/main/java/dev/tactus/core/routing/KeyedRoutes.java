package dev.tactus.core.routing;

import dev.tactus.api.TactusException;
import dev.tactus.core.link.Capabilities;
import dev.tactus.core.link.Mesh;
import dev.tactus.core.link.Nodes;
import dev.tactus.core.link.RpcMethod;
import dev.tactus.core.link.WireValues;
import dev.tactus.core.ownership.Keys;
import dev.tactus.core.ownership.Ownership;
import dev.tactus.core.packet.Mail;
import dev.tactus.core.packet.Value;
import dev.tactus.core.service.Capability;
import dev.tactus.core.service.Envelope;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.Replies;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;

/** One route for each keyed service that this node sends to. */
public final class KeyedRoutes {
  /** Starts the service at that node unless another has it, and gives its handle. */
  public static final RpcMethod<Key, Long> ACTIVATE =
      RpcMethod.of("activate", Key.class, Long.class);

  public static final RpcMethod<Mail, Value> CALL =
      RpcMethod.of("keyed call", Mail.class, Value.class);

  /** Its answer only says that the service has got the message. */
  public static final RpcMethod<Mail, Value> SEND =
      RpcMethod.of("keyed send", Mail.class, Value.class);

  /** A send has no deadline of its own. This is longer than a failover takes by default. */
  private static final Duration SEND_WAIT = Duration.ofMinutes(2);

  public record Key(String type, String key) {}

  private final Mesh mesh;
  private final Capabilities capabilities;
  private final Ownership ownership;
  private final Predicate<String> isDeclaredHere;
  private final RouteCache<Key, KeyedRoute> routes;

  /**
   * {@code isDeclaredHere} knows the types of this node's plugins, also before they have started.
   */
  public KeyedRoutes(
      Mesh mesh, Capabilities capabilities, Ownership ownership, Predicate<String> isDeclaredHere) {
    this.mesh = mesh;
    this.capabilities = capabilities;
    this.ownership = ownership;
    this.isDeclaredHere = isDeclaredHere;
    this.routes = new RouteCache<>(mesh, KeyedRoute::new);
  }

  boolean has(String type) {
    return !capabilities.holdersOf(Capability.KEYED_SERVICE, type).isEmpty()
        || capabilities.isAwaited(Capability.KEYED_SERVICE, type)
        || isDeclaredHere.test(type);
  }

  boolean send(String type, String key, Envelope message) {
    if (!has(type)) {
      message.fail(
          new TactusException(
              404, "no_service", "No plugin has the keyed service '" + type + "'."));
      return false;
    }
    Replies caller = message.caller();
    long deadline = caller != null ? message.deadline() : mesh.clock.nanos() + SEND_WAIT.toNanos();
    Mail.Builder mail = Mails.of(message);
    String incarnation = ownership.lease.name();
    KeyRoute.Delivery delivery =
        new KeyRoute.Delivery(
            deadline,
            true,
            to -> {
              if (!incarnation.equals(ownership.lease.name())) {
                throw Failures
                    .nodeLost(); // This node was barred meanwhile, and the sender replaced.
              }
              CompletableFuture<Value> answer = new CompletableFuture<>();
              CompletionStage<?> told =
                  answer.thenAccept(
                      reply ->
                          Optional.ofNullable(caller)
                              .ifPresent(waiting -> waiting.succeed(WireValues.payloadOf(reply))));
              mesh.ask(
                  to.node(),
                  caller != null ? CALL : SEND,
                  mail.setTo(to.instance())
                      .setWaitNanos(Math.max(0, deadline - mesh.clock.nanos()))
                      .build(),
                  answer,
                  deadline);
              return told;
            },
            message::fail);
    routes.use(new Key(type, key), route -> route.send(delivery));
    return true;
  }

  private final class KeyedRoute extends KeyRoute {
    private final Key key;

    KeyedRoute(Key key) {
      super(mesh.clock);
      this.key = key;
    }

    @Override
    CompletionStage<Target> find() {
      return ownership
          .ownerOf(Keys.service(key.type(), key.key()))
          .thenApply(owner -> owner.map(ownership::nodeOf).orElseGet(this::place))
          .thenCompose(
              node -> mesh.ask(node, ACTIVATE, key).thenApply(handle -> new Target(node, handle)));
    }

    private int place() {
      List<Integer> nodes =
          mesh.nodes.preferAvailable(capabilities.nodesWith(Capability.KEYED_SERVICE, key.type()));
      if (nodes.isEmpty()) {
        throw Failures.nodeLost();
      }
      return Nodes.pick(nodes, key.key().hashCode());
    }

    @Override
    boolean isFinal(TactusException failure) {
      return failure.reason().equals("launch_failed");
    }
  }
}
