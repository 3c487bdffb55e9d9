package dev.tactus.system;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A blocking client that speaks JSON envelopes over any {@link Wire}. Whatever arrives while it
 * waits for something else is kept, in order. Not thread-safe.
 */
final class WireClient implements Closeable {
  private static final ObjectMapper JSON = new ObjectMapper();

  final Wire wire;
  private final List<JsonNode> kept = new ArrayList<>();
  private int lastIndex;

  WireClient(Wire wire) {
    this.wire = wire;
  }

  static WireClient pack(int port) throws IOException {
    return new WireClient(Wire.pack(Wire.connect(port), 0));
  }

  static WireClient be16(int port) throws IOException {
    return new WireClient(Wire.be16(Wire.connect(port)));
  }

  static WireClient webSocket(int port, String... headers) throws IOException {
    return new WireClient(new WebSocketWire(Wire.connect(port), headers));
  }

  /** Sends a request and waits for its reply or failure. The data is a map, a record or null. */
  JsonNode request(int type, int action, Object data) throws IOException {
    return reply(send(type, action, data));
  }

  JsonNode request(int type, int action) throws IOException {
    return request(type, action, null);
  }

  /** Sends a request without waiting, and returns its index. */
  int send(int type, int action, Object data) throws IOException {
    ObjectNode envelope =
        JSON.createObjectNode().put("type", type).put("action", action).put("index", ++lastIndex);
    if (data != null) {
      envelope.putPOJO("data", data);
    }
    sendText(JSON.writeValueAsString(envelope));
    return lastIndex;
  }

  /** Sends any text as one frame. */
  void sendText(String body) throws IOException {
    wire.write(wire.frame(body.getBytes(UTF_8)));
  }

  JsonNode reply(int index) throws IOException {
    return first(envelope -> envelope.has("code") && envelope.path("index").asInt() == index);
  }

  JsonNode push() throws IOException {
    return first(envelope -> !envelope.has("code"));
  }

  /** The data of the next push of this type and action. */
  JsonNode push(int type, int action) throws IOException {
    return wholePush(type, action).path("data");
  }

  /** As {@link #push(int, int)}, with its envelope. */
  JsonNode wholePush(int type, int action) throws IOException {
    return first(
        envelope ->
            !envelope.has("code")
                && envelope.path("type").asInt() == type
                && envelope.path("action").asInt() == action);
  }

  JsonNode next() throws IOException {
    return first(envelope -> true);
  }

  /** Waits until the server closes the connection, and returns all that was not yet taken. */
  List<JsonNode> untilClosed() throws IOException {
    for (Optional<byte[]> body = wire.read(); body.isPresent(); body = wire.read()) {
      kept.add(JSON.readTree(body.get()));
    }
    return List.copyOf(kept);
  }

  private JsonNode first(Predicate<JsonNode> wanted) throws IOException {
    for (int i = 0; ; i++) {
      if (i == kept.size()) {
        kept.add(JSON.readTree(wire.readBody()));
      }
      if (wanted.test(kept.get(i))) {
        return kept.remove(i);
      }
    }
  }

  @Override
  public void close() throws IOException {
    wire.close();
  }
}
