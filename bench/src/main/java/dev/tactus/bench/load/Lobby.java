package dev.tactus.bench.load;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tactus.bench.plugin.Echo;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/** Many players on TCP connections who are in no room. A hundred at a time wait for a reply. */
public final class Lobby implements AutoCloseable {
  private static final int AT_ONCE = 100;

  private final ObjectMapper json = new ObjectMapper();
  private final List<Socket> sockets = new ArrayList<>();
  private final int port;
  private final int count;

  public Lobby(int port, int count) {
    this.port = port;
    this.count = count;
  }

  /** Connects each, and checks that each becomes a different player. */
  public void logIn() throws IOException {
    List<JsonNode> welcomes =
        askAll(1001, 2, i -> Map.of("method", "guest", "device", "benchmark device " + i));
    long players = welcomes.stream().map(one -> one.required("player")).distinct().count();
    if (players != count) {
      throw new IOException(count + " logins made " + players + " players");
    }
  }

  /** Has each send a note of its own, and checks that it gets that one back. */
  public void echo() throws IOException {
    IntFunction<Object> note = i -> new Echo.Note(i, "from player " + i);
    List<JsonNode> replies = askAll(Echo.TYPE, Echo.ACTION, note);
    for (int i = 0; i < count; i++) {
      if (!note.apply(i).equals(json.treeToValue(replies.get(i), Echo.Note.class))) {
        throw new IOException(note.apply(i) + " got " + replies.get(i));
      }
    }
  }

  public void logOut() throws IOException {
    askAll(1001, 4, i -> Map.of());
  }

  private List<JsonNode> askAll(int type, int action, IntFunction<Object> data) throws IOException {
    List<JsonNode> replies = new ArrayList<>();
    for (int i = 0; i < count + AT_ONCE; i++) {
      if (i < count) {
        Object request = Map.of("type", type, "action", action, "index", 1, "data", data.apply(i));
        Socket socket = i < sockets.size() ? sockets.get(i) : connect();
        socket.getOutputStream().write(Wire.frame(json.writeValueAsString(request)));
      }
      if (i >= AT_ONCE) {
        replies.add(replyOn(sockets.get(i - AT_ONCE)));
      }
    }
    return replies;
  }

  private Socket connect() throws IOException {
    Socket socket = new Socket();
    sockets.add(socket);
    socket.setSoLinger(true, 0); // A few rounds in TIME_WAIT would use up the machine's ports.
    socket.setSoTimeout(Wire.PATIENCE_MILLIS);
    socket.connect(Wire.loopback(port), Wire.PATIENCE_MILLIS);
    return socket;
  }

  private JsonNode replyOn(Socket socket) throws IOException {
    DataInputStream input = new DataInputStream(socket.getInputStream());
    JsonNode reply = json.readTree(input.readNBytes(Integer.reverseBytes(input.readInt())));
    if (reply.path("code").asInt() != 200) {
      throw new IOException("a player got " + reply);
    }
    return reply.path("data");
  }

  @Override
  public void close() throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
  }
}
