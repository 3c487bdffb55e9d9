package dev.tactus.core.cluster;

import com.google.protobuf.ByteString;
import dev.tactus.api.TactusException;
import dev.tactus.core.net.NodeChannel;
import dev.tactus.core.packet.Fault;
import dev.tactus.core.packet.Packet;
import dev.tactus.core.packet.Status;
import dev.tactus.core.service.Failures;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** The link to one other node, and the questions that await its answers. Safe on any thread. */
final class NodeLink implements NodeChannel.Listener {
  private static final int MAX_OPEN_QUESTIONS = 1_000_000;
  private static final int SILENT_BEATS = 3;

  private record Question<A>(RpcMethod.Form<A> form, CompletableFuture<A> answer, long deadline) {
    /**
     * An answer that can't be read costs the link, and this question is no longer among the open.
     */
    void hear(Packet packet) throws IOException {
      try {
        if (packet.hasFault()) {
          Fault fault = packet.getFault();
          answer.completeExceptionally(
              new TactusException(fault.getCode(), fault.getReason(), fault.getMessage()));
        } else {
          answer.complete(form.read(packet.getBody()));
        }
      } catch (IOException | RuntimeException unreadable) {
        answer.completeExceptionally(Mesh.lost());
        throw unreadable;
      }
    }
  }

  final int id;
  final NodeChannel trunk;
  volatile Status status;

  private final Mesh mesh;
  private final int mostOpen;
  private final Consumer<NodeLink> onLost;
  private final Map<Long, Question<?>> open = new ConcurrentHashMap<>();
  private final AtomicLong lastQuestion = new AtomicLong();
  private volatile boolean heard;
  private volatile boolean closed;
  private Duration silence = Duration.ZERO;

  NodeLink(Status status, NodeChannel trunk, Mesh mesh, Consumer<NodeLink> onLost) {
    this(status, trunk, mesh, onLost, MAX_OPEN_QUESTIONS);
  }

  NodeLink(Status status, NodeChannel trunk, Mesh mesh, Consumer<NodeLink> onLost, int mostOpen) {
    this.mostOpen = mostOpen;
    this.id = status.getId();
    this.status = status;
    this.trunk = trunk;
    this.mesh = mesh;
    this.onLost = onLost;
  }

  <Q> void tell(RpcMethod<Q, ?> verb, Q message) {
    trunk.send(packetOf(verb, message).build());
  }

  <Q, A> void ask(RpcMethod<Q, A> verb, Q question, CompletableFuture<A> answer, long deadline) {
    if (trunk.isCongested() || open.size() >= mostOpen) {
      throw new TactusException(503, "overloaded", "The link to another node is overloaded.");
    }
    long number = lastQuestion.incrementAndGet();
    Packet packet = packetOf(verb, question).setId(number).build();
    open.put(number, new Question<>(verb.answer(), answer, deadline));
    trunk.send(packet);
    if (closed) {
      failAll();
    }
  }

  private static <Q> Packet.Builder packetOf(RpcMethod<Q, ?> verb, Q message) {
    return Packet.newBuilder()
        .setVerb(verb.name())
        .setBody(withinLimit(verb.question().write(message)));
  }

  /** Or one large message would cost the link. */
  private static ByteString withinLimit(ByteString body) {
    if (body.size() > NodeChannel.MAX_FRAME_BYTES - 1024) {
      throw new IllegalArgumentException("a message between nodes has at most 96 MiB");
    }
    return body;
  }

  @Override
  public void onFrame(ByteString frame) throws IOException {
    heard = true;
    Packet packet = Packet.parseFrom(frame);
    if (packet.getVerb().isEmpty()) {
      Question<?> question = open.remove(packet.getId());
      if (question != null) {
        question.hear(packet);
      }
      return;
    }
    Mesh.Served<?, ?> served = mesh.servedAs(packet.getVerb());
    if (served != null) {
      take(served, packet);
    } else if (packet.getId() != 0) {
      fail(
          packet.getId(),
          new TactusException(503, "not_served", "The other node doesn't serve that."));
    }
  }

  private <Q, A> void take(Mesh.Served<Q, A> served, Packet packet) throws IOException {
    CompletableFuture<A> answer = new CompletableFuture<>();
    long number = packet.getId();
    if (number != 0) {
      answer
          .thenAccept(
              value ->
                  trunk.send(
                      Packet.newBuilder()
                          .setId(number)
                          .setBody(withinLimit(served.verb().answer().write(value)))
                          .build()))
          .whenComplete(
              (sent, failure) -> {
                if (failure != null) {
                  fail(number, Failures.explain(failure, served.verb().name(), false));
                }
              });
    }
    served.run(id, served.verb().question().read(packet.getBody()), answer);
  }

  private void fail(long number, TactusException why) {
    Fault.Builder fault =
        Fault.newBuilder().setCode(why.code()).setReason(why.reason()).setMessage(why.getMessage());
    trunk.send(Packet.newBuilder().setId(number).setFault(fault).build());
  }

  /** Silence is counted in this node's own checks, so that a stall here blames nobody else. */
  void check(long now, Duration sinceLastCheck) {
    silence = heard ? Duration.ZERO : silence.plus(sinceLastCheck);
    heard = false;
    if (silence.toMillis() >= SILENT_BEATS * status.getHeartbeatMillis()) {
      trunk.abort("it has been silent for three heartbeats");
    }
    open.forEach(
        (number, question) -> {
          if (question.deadline() <= now && open.remove(number) != null) {
            question.answer().completeExceptionally(Failures.timeout());
          }
        });
  }

  @Override
  public void onClosed(String cause) {
    closed = true;
    Mesh.LOG.info("Node {} is down: {}", id, cause.isEmpty() ? "its link has closed" : cause);
    onLost.accept(this);
    failAll();
  }

  private void failAll() {
    for (Long number : List.copyOf(open.keySet())) {
      Question<?> question = open.remove(number);
      if (question != null) {
        question.answer().completeExceptionally(Mesh.lost());
      }
    }
  }
}
