package dev.tactus.core.routing;

import dev.tactus.api.NodeInfo;
import dev.tactus.core.link.Capabilities;
import dev.tactus.core.link.Mesh;
import dev.tactus.core.link.RpcMethod;
import dev.tactus.core.link.WireValues;
import dev.tactus.core.packet.Mail;
import dev.tactus.core.packet.Publication;
import dev.tactus.core.packet.Value;
import dev.tactus.core.service.Capability;
import dev.tactus.core.service.Envelope;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.RemoteServices;
import dev.tactus.core.service.Replies;
import dev.tactus.core.value.Lists;
import dev.tactus.core.value.Payload;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/**
 * Takes services' messages to other nodes. In a cluster, a handle's high bits are its node's id.
 */
public final class ServiceClient implements RemoteServices, Mesh.Watcher {
  static final RpcMethod<Mail, Boolean> SEND = RpcMethod.of("send", Mail.class);
  static final RpcMethod<Mail, Value> CALL = RpcMethod.of("call", Mail.class, Value.class);
  static final RpcMethod<Long, Boolean> STOP_SERVICE = RpcMethod.of("stop", Long.class);
  static final RpcMethod<Publication, Boolean> PUBLISH = RpcMethod.of("publish", Publication.class);
  static final RpcMethod<Long, Boolean> WATCH = RpcMethod.reliable("watch", Long.class);
  static final RpcMethod<Long, Boolean> UNWATCH = RpcMethod.reliable("unwatch", Long.class);
  static final RpcMethod<Long, Boolean> EXITED = RpcMethod.reliable("exited", Long.class);

  private static final int COUNT_BITS = 47;

  /** A run's handles begin past those of the last run, which launched under 64 a millisecond. */
  private static final int HANDLES_A_MILLISECOND = 64;

  private final Mesh mesh;
  private final Capabilities capabilities;
  private final KeyedRoutes keyed;
  private final long firstHandle;

  /** The watchers of other nodes' services, by handle. Guarded by this. */
  private final Map<Long, List<Runnable>> watches = new LinkedHashMap<>();

  public ServiceClient(Mesh mesh, Capabilities capabilities, KeyedRoutes keyed, boolean isAlone) {
    this.mesh = mesh;
    this.capabilities = capabilities;
    this.keyed = keyed;
    long millis =
        Duration.between(Instant.parse("2026-01-01T00:00:00Z"), mesh.clock.now()).toMillis();
    this.firstHandle =
        isAlone
            ? 0
            : (long) mesh.self << COUNT_BITS
                | Math.floorMod(millis * HANDLES_A_MILLISECOND, 1L << COUNT_BITS);
    mesh.on(EXITED, (node, handle) -> takeWatches(handle::equals).forEach(Runnable::run));
    mesh.watch(this);
  }

  private static int nodeOf(long handle) {
    return (int) (handle >>> COUNT_BITS);
  }

  @Override
  public long firstHandle() {
    return firstHandle;
  }

  @Override
  public void advertise(Capability capability, String name, long handle, boolean isOffered) {
    capabilities.advertise(capability, name, handle, isOffered);
  }

  @Override
  public long holderOf(String name, long asker) {
    Capabilities.Holder holder = capabilities.pick(Capability.NAME, name, asker);
    return holder == null || holder.node() == mesh.self ? 0 : holder.handle();
  }

  @Override
  public boolean reaches(long handle) {
    return handle != 0 && nodeOf(handle) != mesh.self && mesh.nodes.isLinked(nodeOf(handle));
  }

  @Override
  public boolean send(long handle, Envelope message) {
    Mail.Builder mail = Mails.of(message).setTo(handle);
    int node = nodeOf(handle);
    Replies caller = message.caller();
    if (caller == null) {
      boolean isClear = mesh.nodes.isClear(node);
      if (isClear) {
        mesh.tell(node, SEND, mail.build());
      }
      return isClear;
    }
    CompletableFuture<Value> answer = new CompletableFuture<>();
    answer.whenComplete(
        (value, failure) -> {
          if (failure == null) {
            caller.succeed(WireValues.payloadOf(value));
          } else {
            caller.fail(Failures.explain(failure, message.method(), false));
          }
        });
    mesh.ask(
        node,
        CALL,
        mail.setWaitNanos(Math.max(0, message.deadline() - mesh.clock.nanos())).build(),
        answer,
        message.deadline());
    return true;
  }

  @Override
  public boolean send(String type, String key, Envelope message) {
    return keyed.send(type, key, message);
  }

  @Override
  public boolean hasKeyed(String type) {
    return keyed.has(type);
  }

  @Override
  public void stop(long handle) {
    if (reaches(handle)) {
      mesh.tell(nodeOf(handle), STOP_SERVICE, handle);
    }
  }

  @Override
  public synchronized Runnable watch(long handle, Runnable onExit) {
    if (handle == 0 || nodeOf(handle) == mesh.self || !mesh.nodes.isKnown(nodeOf(handle))) {
      onExit.run();
      return () -> {};
    }
    if (watches.merge(handle, List.of(onExit), Lists::concat).size() == 1) {
      mesh.tell(nodeOf(handle), WATCH, handle);
    }
    return () -> unwatch(handle, onExit);
  }

  private synchronized void unwatch(long handle, Runnable onExit) {
    if (watches.containsKey(handle)
        && watches.computeIfPresent(handle, (same, all) -> Lists.withoutOrNull(all, onExit::equals))
            == null) {
      mesh.tell(nodeOf(handle), UNWATCH, handle);
    }
  }

  private synchronized List<Runnable> takeWatches(Predicate<Long> which) {
    List<Runnable> taken = new ArrayList<>();
    watches
        .entrySet()
        .removeIf(watched -> which.test(watched.getKey()) && taken.addAll(watched.getValue()));
    return taken;
  }

  @Override
  public void onLost(int node) {
    takeWatches(handle -> nodeOf(handle) == node).forEach(Runnable::run);
  }

  /** The other node may have taken this one for lost, and dropped its watches. */
  @Override
  public synchronized void onUp(NodeInfo node) {
    watches.keySet().stream()
        .filter(handle -> nodeOf(handle) == node.id())
        .forEach(handle -> mesh.tell(node.id(), WATCH, handle));
  }

  @Override
  public void publish(String topic, Payload payload) {
    List<Integer> nodes =
        capabilities.holdersOf(Capability.TOPIC, topic).stream()
            .map(Capabilities.Holder::node)
            .filter(node -> node != mesh.self && mesh.nodes.isClear(node))
            .toList();
    if (!nodes.isEmpty()) {
      Publication news =
          Publication.newBuilder().setTopic(topic).setData(WireValues.of(payload)).build();
      nodes.forEach(node -> mesh.tell(node, PUBLISH, news));
    }
  }
}
