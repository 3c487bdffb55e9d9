package dev.tactus.bench.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tactus.bench.plugin.Relay;
import java.io.IOException;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;

/** All that differs between playing in a room on one server and on the other. */
public enum RoomProtocol {
  TACTUS("{\"type\":1003,\"action\":" + Relay.FRAME + ",", "\"}") {
    @Override
    WebSocketLine join(int port, String kind, int player) throws IOException {
      return WebSocketLine.joining(Wire.loopback(port), kind, player);
    }

    @Override
    void move(WebSocketLine line, String move) throws IOException {
      String input =
          "{\"type\":1003,\"action\":" + Relay.MOVE + ",\"data\":{\"move\":\"" + move + "\"}}";
      line.send(WebSocketLine.TEXT, input.getBytes(UTF_8));
    }

    @Override
    boolean isState(String message) {
      return message.charAt(0) == Wire.STATE_FRAME;
    }
  },

  /** A message is the byte 13, its type, and its data in MessagePack. */
  COLYSEUS("\15" + (char) Relay.FRAME, "") {
    private static final byte JOINED = 10;
    private static final byte STATE = 14;
    private static final byte PATCH = 15;

    @Override
    WebSocketLine join(int port, String kind, int player) throws IOException {
      JsonNode seat = reserveSeat(port, kind);
      WebSocketLine line =
          new WebSocketLine(
              port,
              "/%s/%s?sessionId=%s"
                  .formatted(
                      seat.required("processId").asText(),
                      seat.required("roomId").asText(),
                      seat.required("sessionId").asText()));
      String greeting = line.await();
      if (greeting.charAt(0) != JOINED) {
        throw new IOException("a join got " + greeting);
      }
      line.send(WebSocketLine.BINARY, new byte[] {JOINED});
      return line;
    }

    @Override
    void move(WebSocketLine line, String move) throws IOException {
      // A map of one entry, a string of 4 bytes, and a string of 19.
      String input = "\15" + (char) Relay.MOVE + "\201\244move\263" + move;
      line.send(WebSocketLine.BINARY, input.getBytes(StandardCharsets.ISO_8859_1));
    }

    @Override
    boolean isState(String message) {
      return message.charAt(0) == STATE || message.charAt(0) == PATCH;
    }
  };

  private static final int DIGITS = Relay.TICK_DIGITS + Relay.PLAYERS * Relay.MOVE_DIGITS;
  private static final ObjectMapper JSON = new ObjectMapper();

  private final String opening;
  private final String ending;

  RoomProtocol(String opening, String ending) {
    this.opening = opening;
    this.ending = ending;
  }

  /** Asks for a seat. The first broadcast or state shows that the player has it. */
  abstract WebSocketLine join(int port, String kind, int player) throws IOException;

  /** Sends an input of {@link Relay}. */
  abstract void move(WebSocketLine line, String move) throws IOException;

  /** Whether this is binary state, whole or as a change. */
  abstract boolean isState(String message);

  /** Whether this is a successful reply from Tactus to a login or a join. */
  static boolean isSuccess(String message) {
    return message.contains("\"code\":200");
  }

  /** The digits of a broadcast. Throws on any other message. */
  String digitsOf(String message) throws IOException {
    int end = message.length() - ending.length();
    if (!message.startsWith(opening) || !message.endsWith(ending) || end < DIGITS) {
      throw new IOException("expected a broadcast but got " + message);
    }
    return message.substring(end - DIGITS, end);
  }

  private static JsonNode reserveSeat(int port, String kind) throws IOException {
    URI address = URI.create("http://127.0.0.1:" + port + "/matchmake/joinOrCreate/" + kind);
    URLConnection post = address.toURL().openConnection(Proxy.NO_PROXY);
    post.setReadTimeout(Wire.PATIENCE_MILLIS);
    post.setRequestProperty("Content-Type", "application/json");
    post.setDoOutput(true);
    post.getOutputStream().write("{}".getBytes(UTF_8));
    return JSON.readTree(post.getInputStream());
  }
}
