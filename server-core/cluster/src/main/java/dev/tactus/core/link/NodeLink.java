package dev.tactus.core.link;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import dev.tactus.api.TactusException;
import dev.tactus.core.packet.Packet;
import dev.tactus.core.packet.Status;
import dev.tactus.core.service.Failures;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The link to one other node, and the questions that await its answers. Safe on any thread. */
final class NodeLink implements NodeChannel.Listener {
  static final int MAX_OPEN_QUESTIONS = 1_000_000;

  private static final int SILENT_BEATS = 3;

  private record Question<A>(RpcMethod.Form<A> form, CompletableFuture<A> answer, long deadline) {
    /** An answer that can't be read closes the link, which no longer knows of this question. */
    void onAnswer(Packet packet) throws IOException {
      try {
        if (packet.hasFault()) {
          answer.completeExceptionally(WireValues.exceptionOf(packet.getFault()));
        } else {
          answer.complete(form.read(packet.getBody()));
        }
      } catch (IOException | RuntimeException unreadable) {
        answer.completeExceptionally(Failures.nodeLost());
        throw unreadable;
      }
    }
  }

  final int id;
  final NodeChannel channel;
  volatile Status status;

  volatile boolean isSlow;

  private final Mesh mesh;
  private final ReliableStream stream;
  private final Consumer<NodeLink> onClosed;
  private final int mostOpen;
  private final Map<Long, Question<?>> open = new ConcurrentHashMap<>();
  private final AtomicLong lastQuestion = new AtomicLong();
  private volatile boolean heard;
  private volatile boolean closed;
  private Duration silence = Duration.ZERO;

  NodeLink(
      Status status, NodeChannel channel, Mesh mesh, Consumer<NodeLink> onClosed, int mostOpen) {
    this.id = status.getId();
    this.status = status;
    this.channel = channel;
    this.mesh = mesh;
    this.stream = mesh.streamTo(id);
    this.onClosed = onClosed;
    this.mostOpen = mostOpen;
  }

  <Q, A> void ask(RpcMethod<Q, A> method, Q question, CompletableFuture<A> answer, long deadline) {
    if (channel.isCongested() || open.size() >= mostOpen) {
      throw Mesh.overloaded();
    }
    long number = lastQuestion.incrementAndGet();
    Packet packet = method.packetOf(question).setId(number).build();
    open.put(number, new Question<>(method.answer(), answer, deadline));
    channel.send(packet);
    if (closed) {
      failAll();
    }
  }

  @Override
  public void onFrame(ByteString frame) throws IOException {
    heard = true;
    isSlow = false;
    Packet packet = Packet.parseFrom(frame);
    switch (packet.getMethod()) {
      case "" -> {
        Question<?> question = open.remove(packet.getId());
        if (question != null) {
          question.onAnswer(packet);
        }
      }
      case ReliableStream.ACK -> stream.onAck(packet.getSequence());
      case ReliableStream.START -> {
        if (stream.onStart(packet.getSequence())) {
          mesh.tellWatchers(watcher -> watcher.onGap(id));
        }
      }
      default -> {
        if (packet.getSequence() == 0 || stream.onMessage(packet)) {
          serve(mesh.servedAs(packet.getMethod()), packet);
        }
      }
    }
  }

  private <Q, A> void serve(Mesh.@Nullable Served<Q, A> served, Packet packet) throws IOException {
    long number = packet.getId();
    CompletableFuture<A> answer = new CompletableFuture<>();
    if (number != 0) {
      answer
          .thenApply(
              value ->
                  Packet.newBuilder()
                      .setBody(requireNonNull(served).method().answer().write(value)))
          .exceptionally(
              failure ->
                  Packet.newBuilder()
                      .setFault(
                          WireValues.of(Failures.explain(failure, packet.getMethod(), false))))
          .thenAccept(reply -> channel.send(reply.setId(number).build()));
    }
    if (served == null) {
      answer.completeExceptionally(
          new TactusException(503, "not_served", "The other node doesn't serve that."));
    } else {
      served.run(id, served.method().question().read(packet.getBody()), answer);
    }
  }

  /** Silence is counted in this node's own checks, so that a stall here blames nobody else. */
  void check(long now, Duration sinceLastCheck) {
    silence = heard ? Duration.ZERO : silence.plus(sinceLastCheck);
    heard = false;
    if (silence.toMillis() >= SILENT_BEATS * status.getHeartbeatMillis()) {
      channel.abort("it has been silent for three heartbeats");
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
    onClosed.accept(this);
    failAll();
  }

  private void failAll() {
    for (Long number : new TreeSet<>(open.keySet())) {
      Question<?> question = open.remove(number);
      if (question != null) {
        question.answer().completeExceptionally(Failures.nodeLost());
      }
    }
  }
}
