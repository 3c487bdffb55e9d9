package dev.tactus.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.core.net.Link;
import dev.tactus.core.value.Json;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A client of a {@link TestNode}. It speaks the real JSON envelope. */
public final class TestClient implements AutoCloseable {
  private static final Duration LONGEST_WAIT = Duration.ofHours(1);

  private record Envelope(int type, int action, int index, @Nullable Object data) {}

  private final TestNode node;
  private final MemoryLink link;
  private final Map<Integer, Reply> replies = new HashMap<>();
  private int lastIndex;

  TestClient(TestNode node, Function<Link, Link.Handler> server) {
    this.node = node;
    this.link = new MemoryLink(node.simulation, this::receive);
    link.attach(server.apply(link));
  }

  /** Sends a request and returns its reply's data. A failure is an {@link AssertionError}. */
  public <T> T ask(int type, int action, @Nullable Object data, Class<T> replyType) {
    return request(type, action, data).data(replyType);
  }

  /** Sends a request and returns its answer, moving the clock only as far as that takes. */
  public Reply request(int type, int action, @Nullable Object data) {
    return await(send(type, action, data));
  }

  /** Queues a request and returns its index. Nothing runs until the node is next stepped. */
  public int send(int type, int action, @Nullable Object data) {
    link.fromClient(node.values.encode(new Envelope(type, action, ++lastIndex, data)).json());
    return lastIndex;
  }

  /** Queues a frame just as it is given, whether it is an envelope or not. */
  public void sendRaw(String frame) {
    link.fromClient(frame.getBytes(UTF_8));
  }

  /** Whether the request with this index has been answered, once all that is ready has run. */
  public boolean isAnswered(int index) {
    node.settle();
    return replies.containsKey(index);
  }

  /** Takes the answer with this index, moving the clock only as far as that takes. */
  public Reply await(int index) {
    node.simulation.advanceUntil(() -> replies.containsKey(index) || !link.isOpen(), LONGEST_WAIT);
    Reply reply = replies.remove(index);
    if (reply == null) {
      throw new AssertionError(link.isOpen() ? "no answer came" : "the connection is closed");
    }
    return reply;
  }

  /** Whether the connection is still open. */
  public boolean isOpen() {
    return link.isOpen();
  }

  /** Cuts the connection. */
  @Override
  public void close() {
    link.close();
    node.settle();
  }

  private void receive(byte[] frame) {
    JsonNode envelope = node.values.dataType(JsonNode.class).read(new Json(frame));
    replies.put(envelope.path("index").asInt(), new Reply(envelope, node.values));
  }
}
