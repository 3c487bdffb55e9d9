package dev.tactus.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

/** Against a bare socket, which shows each byte. */
class WebSocketTransportTest {
  private final VirtualLoop clock = new VirtualLoop();
  private final BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();
  private final List<String> events = new ArrayList<>();

  private Transport dial(ServerSocket server, Duration timeout) {
    Loop loop =
        new Loop() {
          @Override
          public void execute(Runnable task) {
            tasks.add(task);
          }

          @Override
          public Timer after(Duration delay, Runnable task) {
            return clock.after(delay, task);
          }

          @Override
          public long nanos() {
            return clock.nanos();
          }
        };
    Transport.Events noted =
        new Transport.Events() {
          @Override
          public void onOpen() {
            events.add("open");
          }

          @Override
          public void onFrame(byte[] frame) {
            events.add("frame");
          }

          @Override
          public void onBadMessage(String cause) {
            events.add("bad: " + cause);
          }

          @Override
          public void onEnd(String cause) {
            events.add(cause);
          }
        };
    URI address = URI.create("ws://127.0.0.1:" + server.getLocalPort() + "/ws");
    Transport transport =
        new WebSocketTransport(address, HttpClient.newHttpClient(), true, loop, noted);
    transport.open(timeout);
    return transport;
  }

  private static ServerSocket listen() throws IOException {
    ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    server.setSoTimeout(30_000);
    return server;
  }

  private static Socket accept(ServerSocket server) throws IOException {
    Socket socket = server.accept();
    socket.setSoTimeout(30_000);
    return socket;
  }

  private static void upgrade(Socket socket) throws IOException, GeneralSecurityException {
    StringBuilder head = new StringBuilder();
    DataInputStream input = new DataInputStream(socket.getInputStream());
    while (head.indexOf("\r\n\r\n") < 0) {
      head.append((char) input.readUnsignedByte());
    }
    String key = head.toString().replaceAll("(?s).*Sec-WebSocket-Key: (\\S+).*", "$1");
    byte[] digest =
        MessageDigest.getInstance("SHA-1")
            .digest((key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11").getBytes(UTF_8));
    String response =
        "HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: %s\r\n\r\n"
            .formatted(Base64.getEncoder().encodeToString(digest));
    socket.getOutputStream().write(response.getBytes(UTF_8));
  }

  @Test
  void closingSaysSoAndDoesNotWaitForEver() throws Exception {
    try (ServerSocket server = listen()) {
      Transport transport = dial(server, Duration.ofSeconds(30));
      try (Socket socket = accept(server)) {
        upgrade(socket);
        tasks.take().run();
        transport.close();

        ByteBuffer close = ByteBuffer.wrap(socket.getInputStream().readNBytes(8));
        assertThat(close.getShort(0)).as("a masked close of 2 bytes").isEqualTo((short) 0x8882);
        assertThat(close.getShort(2) ^ close.getShort(6)).isEqualTo(1000);
        clock.advance(Transport.LINGER);
        assertThat(socket.getInputStream().read()).isEqualTo(-1);
        assertThat(events).containsExactly("open");
      }
    }
  }

  @Test
  void aMessageOfOver16MibIsABadOne() throws Exception {
    try (ServerSocket server = listen()) {
      Transport transport = dial(server, Duration.ofSeconds(30));
      try (Socket socket = accept(server)) {
        upgrade(socket);
        tasks.take().run();
        int length = WebSocketTransport.MAX_MESSAGE_BYTES + 1;
        ByteBuffer message =
            ByteBuffer.allocate(10 + length).putShort((short) 0x827f).putLong(length);
        socket.getOutputStream().write(message.array());
        tasks.take().run();
        assertThat(events).containsExactly("open", "bad: it sent a message of over 16 MiB");
        transport.release();
      }
    }
  }

  @Test
  void anUpgradeThatIsNeverAnsweredLeavesNoSocket() throws IOException {
    try (ServerSocket server = listen()) {
      dial(server, Duration.ofMillis(500));
      try (Socket socket = accept(server)) {
        clock.advance(Duration.ofMillis(500));
        assertThat(events).containsExactly("no connection in 500 ms");
        assertThatCode(socket.getInputStream()::readAllBytes).doesNotThrowAnyException();
      }
    }
  }
}
