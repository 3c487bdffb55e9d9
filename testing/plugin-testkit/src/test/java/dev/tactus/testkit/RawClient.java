package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.core.net.Link;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A client that shows every envelope, on a connection that can fail in the ways real ones do. */
final class RawClient implements Link {
  static final int SESSION = 1001;
  static final int PING = 1;
  static final int LOGIN = 2;
  static final int RESUME = 3;
  static final int LOGOUT = 4;
  static final int LINK = 5;

  final List<JsonNode> received = new ArrayList<>();

  private final TestNode node;
  private final Handler server;
  private int lastIndex;
  private boolean cut;
  private boolean eager;
  private boolean open = true;

  RawClient(TestNode node, String address) {
    this.node = node;
    this.server = node.accept(this, address);
  }

  /** A reply's code, and its reason if it has one. */
  static String outcome(JsonNode reply) {
    return (reply.path("code").asText() + " " + reply.path("reason").asText()).strip();
  }

  /** Queues a request, and returns its index. */
  int write(int type, int action, Object data) {
    write(type, action, data, ++lastIndex);
    return lastIndex;
  }

  void write(int type, int action, Object data, Integer index) {
    Map<String, Object> envelope = new HashMap<>(Map.of("type", type, "action", action));
    envelope.put("index", index);
    envelope.put("data", data);
    execute(() -> server.onFrame(node.values.encode(envelope).json()));
  }

  /** The answer, if it has come once all that is ready has run. */
  Optional<JsonNode> answer(int index) {
    node.settle();
    return received.stream().filter(one -> one.path("index").asInt() == index).findFirst();
  }

  JsonNode request(int type, int action, Object data) {
    return answer(write(type, action, data)).orElseThrow();
  }

  /** The outcome of a request of the session's. */
  String attempt(int action, Object data) {
    return outcome(request(SESSION, action, data));
  }

  /** The data of a request of the session's, which must succeed. */
  JsonNode ask(int action, Object data) {
    JsonNode reply = request(SESSION, action, data);
    assertThat(outcome(reply)).as("%s", reply).isEqualTo("200");
    return reply.path("data");
  }

  List<JsonNode> pushes() {
    node.settle();
    return received.stream().filter(one -> !one.has("code")).toList();
  }

  /** From now on nothing reaches the client, and the server doesn't notice, even if it closes. */
  void cutSilently() {
    cut = true;
  }

  /** From now on the connection's thread acts at once, as one on another core may. */
  void outrunTheWorkers() {
    eager = true;
  }

  /** The server learns that the connection is gone. */
  void hangUp() {
    execute(this::onClosed);
    node.settle();
  }

  /** The client ends its side of the connection in order. */
  void closeCleanly() {
    execute(server::onEndOfInput);
    node.settle();
  }

  boolean isOpen() {
    node.settle();
    return open;
  }

  @Override
  public void send(byte[] frame) {
    if (open && !cut) {
      received.add(node.values.tree(frame));
    }
  }

  @Override
  public int maxFrameBytes() {
    return Integer.MAX_VALUE;
  }

  @Override
  public boolean isCongested() {
    return false;
  }

  @Override
  public void setReading(boolean reading) {}

  @Override
  public void execute(Runnable task) {
    if (eager) {
      task.run();
    } else {
      node.simulation.execute(task);
    }
  }

  @Override
  public void close() {
    if (!cut) {
      execute(this::onClosed);
    }
  }

  private void onClosed() {
    if (open) {
      open = false;
      server.onClosed();
    }
  }
}
