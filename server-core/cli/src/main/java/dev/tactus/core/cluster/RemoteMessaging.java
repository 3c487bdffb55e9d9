package dev.tactus.core.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.tactus.api.NodeInfo;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.service.Event;
import dev.tactus.core.packet.Mail;
import dev.tactus.core.packet.Publication;
import dev.tactus.core.packet.Value;
import dev.tactus.core.service.Capability;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.RemoteServices;
import dev.tactus.core.service.Replies;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.service.Services;
import dev.tactus.core.timer.TimerQueue;
import dev.tactus.core.value.Payload;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Carries services' messages between nodes. A handle's high bits are its node's id. */
public final class RemoteMessaging implements RemoteServices, Mesh.Watcher {
  private static final int COUNT_BITS = 47;

  /** A run's handles begin past those of the last run, which launched under 64 a millisecond. */
  private static final int HANDLES_A_MILLISECOND = 64;

  private static final RpcMethod<Mail, Boolean> SEND = RpcMethod.of("send", Mail.class);
  private static final RpcMethod<Mail, Value> CALL = RpcMethod.of("call", Mail.class, Value.class);
  private static final RpcMethod<Long, Boolean> STOP = RpcMethod.of("stop", Long.class);
  private static final RpcMethod<Long, Boolean> WATCH = RpcMethod.of("watch", Long.class);
  private static final RpcMethod<Publication, Boolean> PUBLISH =
      RpcMethod.of("publish", Publication.class);

  private final Mesh mesh;
  private final Capabilities capabilities;
  private final Services services;

  public RemoteMessaging(Mesh mesh, Capabilities capabilities, Services services) {
    this.mesh = mesh;
    this.capabilities = capabilities;
    this.services = services;
    mesh.hear(SEND, (from, mail) -> deliver(mail, null, TimerQueue.NEVER));
    mesh.serve(CALL, this::onCall);
    mesh.hear(
        STOP,
        (from, handle) -> Optional.ofNullable(services.find(handle)).ifPresent(ServiceCell::stop));
    mesh.serve(WATCH, this::onWatch);
    mesh.hear(
        PUBLISH,
        (from, news) ->
            services.topics().publishHere(news.getTopic(), WireValues.payloadOf(news.getData())));
    mesh.watch(this);
  }

  /** Where this run's numbers begin, for those that no other node or run may have. */
  public static long firstNumber(Mesh mesh) {
    long millis =
        Duration.between(Instant.parse("2026-01-01T00:00:00Z"), mesh.clock.now()).toMillis();
    return (long) mesh.self << COUNT_BITS
        | Math.floorMod(millis * HANDLES_A_MILLISECOND, 1L << COUNT_BITS);
  }

  private static int nodeOf(long handle) {
    return (int) (handle >>> COUNT_BITS);
  }

  @Override
  public void advertise(Capability offer, String name, long handle, boolean isOffered) {
    capabilities.advertise(offer, name, handle, isOffered);
  }

  @Override
  public long holderOf(String name, long asker) {
    Capabilities.Holder holder =
        capabilities.pick(capabilities.holdersOf(Capability.NAME, name), asker);
    return holder == null || holder.node() == mesh.self ? 0 : holder.handle();
  }

  @Override
  public boolean isHome(String name, Player player) {
    return holderOf(name, player.id().hashCode()) == 0;
  }

  @Override
  public boolean reaches(long handle) {
    return handle != 0 && nodeOf(handle) != mesh.self && mesh.isLinked(nodeOf(handle));
  }

  @Override
  public boolean send(
      long handle,
      String method,
      Payload payload,
      @Nullable String key,
      @Nullable Replies caller,
      long deadline) {
    Mail.Builder mail =
        Mail.newBuilder()
            .setTo(handle)
            .setMethod(method)
            .setData(WireValues.of(payload))
            .setKey(requireNonNullElse(key, ""));
    int node = nodeOf(handle);
    if (caller == null) {
      return mesh.isClear(node) && mesh.tell(node, SEND, mail.build());
    }
    CompletableFuture<Value> answer = new CompletableFuture<>();
    answer.whenComplete(
        (value, failure) -> {
          if (failure == null) {
            caller.succeed(WireValues.payloadOf(value));
          } else {
            caller.fail(Failures.explain(failure, method, false));
          }
        });
    mesh.ask(
        node,
        CALL,
        mail.setWaitNanos(Math.max(0, deadline - mesh.clock.nanos())).build(),
        answer,
        deadline);
    return true;
  }

  private void onCall(int from, Mail mail, CompletableFuture<Value> answer) {
    Replies caller =
        new Replies() {
          @Override
          public void succeed(Payload reply) {
            answer.complete(WireValues.of(reply));
          }

          @Override
          public void fail(TactusException failure) {
            answer.completeExceptionally(failure);
          }
        };
    deliver(mail, caller, mesh.clock.nanos() + mail.getWaitNanos());
  }

  private void deliver(Mail mail, @Nullable Replies caller, long deadline) {
    String key = mail.getKey().isEmpty() ? null : mail.getKey();
    services.deliver(
        mail.getTo(),
        mail.getMethod(),
        WireValues.payloadOf(mail.getData()),
        key,
        caller,
        deadline);
  }

  @Override
  public void stop(long handle) {
    mesh.tell(nodeOf(handle), STOP, handle);
  }

  @Override
  public CompletionStage<?> exitOf(long handle) {
    CompletableFuture<Boolean> ended = new CompletableFuture<>();
    mesh.ask(nodeOf(handle), WATCH, handle, ended, TimerQueue.NEVER);
    return ended;
  }

  private void onWatch(int from, long handle, CompletableFuture<Boolean> ended) {
    ServiceCell watched = services.find(handle);
    if (watched == null) {
      ended.complete(true);
    } else {
      watched.onExit(() -> ended.complete(true));
    }
  }

  @Override
  public void publish(String topic, Payload payload) {
    List<Integer> nodes =
        capabilities.nodesWith(Capability.TOPIC, topic).stream()
            .filter(node -> node != mesh.self && mesh.isClear(node))
            .toList();
    if (!nodes.isEmpty()) {
      Publication news =
          Publication.newBuilder().setTopic(topic).setData(WireValues.of(payload)).build();
      nodes.forEach(node -> mesh.tell(node, PUBLISH, news));
    }
  }

  @Override
  public void onUp(NodeInfo node) {
    services.topics().raise(new Event.NodeUp(node));
  }

  @Override
  public void onDown(NodeInfo node) {
    services.topics().raise(new Event.NodeDown(node));
  }
}
