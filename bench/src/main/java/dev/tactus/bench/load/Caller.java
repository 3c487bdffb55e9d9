package dev.tactus.bench.load;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.util.Map;

/** One request at a time, to set up a benchmark or to start work inside the node. */
public final class Caller implements AutoCloseable {
  private final ObjectMapper json = new ObjectMapper();
  private final Socket socket = new Socket();
  private int index;

  public Caller(int port) throws IOException {
    socket.connect(Wire.loopback(port));
    socket.setSoTimeout(Wire.PATIENCE_MILLIS);
  }

  /** Returns the reply's data, and throws on anything but a 200 for this request. */
  public JsonNode call(int type, int action, Object data) throws IOException {
    JsonNode reply = ask(Map.of("type", type, "action", action, "data", data));
    if (reply.path("code").asInt() != 200) {
      throw new IOException(type + "/" + action + " with " + data + " got " + reply);
    }
    return reply.path("data");
  }

  /**
   * Gives the envelope an index and returns its whole reply, whatever the code. Pushes are dropped.
   */
  public JsonNode ask(Map<String, Object> envelope) throws IOException {
    send(envelope);
    DataInputStream input = new DataInputStream(socket.getInputStream());
    JsonNode reply;
    do {
      reply = json.readTree(input.readNBytes(Integer.reverseBytes(input.readInt())));
    } while (!reply.has("code"));
    if (reply.path("index").asInt() != index) {
      throw new IOException(envelope + " got " + reply);
    }
    return reply;
  }

  /** Gives the envelope an index, and leaves its reply unread. */
  public void send(Map<String, Object> envelope) throws IOException {
    ObjectNode request = json.<ObjectNode>valueToTree(envelope).put("index", ++index);
    socket.getOutputStream().write(Wire.frame(request.toString()));
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
