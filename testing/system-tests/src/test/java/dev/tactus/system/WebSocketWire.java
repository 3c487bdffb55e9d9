package dev.tactus.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** RFC 6455 by hand, so that a test can send and see single frames. */
final class WebSocketWire extends Wire {
  static final int CONTINUATION = 0x0;
  static final int TEXT = 0x1;
  static final int BINARY = 0x2;
  static final int CLOSE = 0x8;
  static final int PING = 0x9;
  static final int PONG = 0xA;
  static final int LAST = 0x80;

  private static final byte[] MASK = {0x1F, 0x2E, 0x3D, 0x4C};

  /** {@code kind} is the frame's first byte: its opcode, with {@link #LAST} if a message ends. */
  record Frame(int kind, ByteBuffer payload) {}

  /**
   * Upgrades, with any further header lines; a refusal is an exception with the response's head.
   */
  WebSocketWire(Socket socket, String... headers) throws IOException {
    super(socket);
    List<String> lines =
        new ArrayList<>(
            List.of(
                "GET /ws HTTP/1.1",
                "Host: localhost",
                "Upgrade: websocket",
                "Connection: Upgrade",
                "Sec-WebSocket-Version: 13",
                "Sec-WebSocket-Key: AAECAwQFBgcICQoLDA0ODw=="));
    lines.addAll(List.of(headers));
    write((String.join("\r\n", lines) + "\r\n\r\n").getBytes(UTF_8));
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\r\n\r\n") < 0) {
      head.append((char) input.readUnsignedByte());
    }
    if (head.indexOf("HTTP/1.1 101") != 0) {
      socket.close();
      throw new IOException(head.toString());
    }
  }

  @Override
  byte[] frame(byte[] body) {
    return frame(LAST | TEXT, body);
  }

  static byte[] frame(int kind, byte[] payload) {
    ByteBuffer frame = ByteBuffer.allocate(14 + payload.length).put((byte) kind);
    if (payload.length < 126) {
      frame.put((byte) (0x80 | payload.length));
    } else if (payload.length <= 0xFFFF) {
      frame.put((byte) 0xFE).putShort((short) payload.length);
    } else {
      frame.put((byte) 0xFF).putLong(payload.length);
    }
    frame.put(MASK);
    for (int i = 0; i < payload.length; i++) {
      frame.put((byte) (payload[i] ^ MASK[i % MASK.length]));
    }
    return Arrays.copyOf(frame.array(), frame.position());
  }

  Frame readFrame() throws IOException {
    int kind = input.readUnsignedByte();
    int brief = input.readUnsignedByte();
    int length =
        switch (brief) {
          case 126 -> input.readUnsignedShort();
          case 127 -> Math.toIntExact(input.readLong());
          default -> brief;
        };
    return new Frame(kind, ByteBuffer.wrap(take(length)));
  }

  @Override
  byte[] readBody() throws IOException {
    Frame frame = readFrame();
    if (frame.kind() == (LAST | CLOSE)) {
      throw new EOFException();
    }
    assertThat(frame.kind()).as("a whole text message").isEqualTo(LAST | TEXT);
    byte[] body = new byte[frame.payload().remaining()];
    frame.payload().get(body);
    return body;
  }
}
