package dev.tactus.bench.load;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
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
    Map<String, Object> request =
        Map.of("type", type, "action", action, "index", ++index, "data", data);
    socket.getOutputStream().write(Wire.frame(json.writeValueAsString(request)));
    DataInputStream input = new DataInputStream(socket.getInputStream());
    JsonNode reply = json.readTree(input.readNBytes(Integer.reverseBytes(input.readInt())));
    if (reply.path("code").asInt() != 200 || reply.path("index").asInt() != index) {
      throw new IOException(request + " got " + reply);
    }
    return reply.path("data");
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
