package dev.tactus.system;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;

/** The routes of the plugin {@code Switchboard.java}, which the network tests talk to. */
final class Switchboard {
  static final int TYPE = 7;
  static final int ECHO = 1;
  static final int REFUSE = 4;
  static final int THROW = 5;
  static final int HOLD = 6;
  static final int COUNT_HELD = 7;
  static final int RELEASE = 8;
  static final int LONG_REPLY = 9;
  static final int WHO = 10;

  record Text(String text) {}

  private Switchboard() {}

  static ServerProcess installedOn(Path folder) throws IOException {
    ServerProcess server = new ServerProcess(folder);
    PluginJars.plugin("switchboard").resource("Switchboard.java").writeTo(server.dropIn());
    return server;
  }

  /** A request with index 1 to echo, of exactly this many bytes. */
  static String echoOfLength(int bytes) {
    String envelope = "{\"type\":7,\"action\":1,\"index\":1,\"data\":{\"text\":\"%s\"}}";
    return envelope.replace("%s", "x".repeat(bytes - envelope.length() + 2));
  }

  /** The envelope's code, and its reason if it has one. */
  static String outcome(JsonNode envelope) {
    return (envelope.path("code").asText() + " " + envelope.path("reason").asText()).strip();
  }

  /** Sends an HTTP request as it is typed, and returns the whole response. */
  static String http(int port, String line, String... rest) throws IOException {
    try (Socket socket = Wire.connect(port)) {
      String tail = rest.length == 0 ? "\r\n" : String.join("\r\n", rest);
      socket
          .getOutputStream()
          .write((line + " HTTP/1.1\r\nHost: localhost\r\n" + tail).getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
