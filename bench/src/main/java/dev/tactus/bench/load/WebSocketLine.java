package dev.tactus.bench.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** A client's WebSocket, as cheap as can be: short, whole messages and no thread of its own. */
public final class WebSocketLine implements Line {
  static final int TEXT = 1;
  public static final int BINARY = 2;

  private static final int CLOSE = 8;
  private static final int LONGER = 126;
  private static final byte[] MASK = {0x1b, 0x2c, 0x3d, 0x4e};
  private static final String UPGRADE =
      """
      GET %s HTTP/1.1\r
      Host: %s:%d\r
      Upgrade: websocket\r
      Connection: Upgrade\r
      Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r
      Sec-WebSocket-Version: 13\r
      \r
      """;

  private final SocketChannel channel;
  private final ByteBuffer unread = ByteBuffer.allocate(1 << 14).flip();

  WebSocketLine(int port, String path) throws IOException {
    this(Wire.loopback(port), path);
  }

  private WebSocketLine(InetSocketAddress server, String path) throws IOException {
    channel = SocketChannel.open(server);
    channel.socket().setTcpNoDelay(true);
    channel.socket().setSoTimeout(Wire.PATIENCE_MILLIS);
    channel.write(
        UTF_8.encode(
            UPGRADE.formatted(path, server.getAddress().getHostAddress(), server.getPort())));
    StringBuilder response = new StringBuilder();
    while (response.indexOf("\r\n\r\n") < 0) {
      if (!unread.hasRemaining()) {
        awaitBytes();
      }
      response.append((char) unread.get());
    }
    if (response.indexOf("HTTP/1.1 101") != 0) {
      throw new IOException("the upgrade got " + response);
    }
  }

  /** Connects to a node, and asks to log in as this guest and to join a room of this kind. */
  public static WebSocketLine joining(InetSocketAddress node, String kind, int guest)
      throws IOException {
    WebSocketLine line = new WebSocketLine(node, "/ws");
    line.request(1001, 2, Wire.guestLogin(guest));
    line.request(1002, 1, "{\"kind\":\"" + kind + "\"}");
    return line;
  }

  /** A socket that has just become a WebSocket, for a caller that writes its own bytes. */
  public static SocketChannel upgraded(int port) throws IOException {
    return new WebSocketLine(port, "/ws").channel;
  }

  /** A text message, which must be under 64 KiB. */
  public static byte[] frame(String text) {
    return frame(TEXT, text.getBytes(UTF_8)).array();
  }

  private static ByteBuffer frame(int opcode, byte[] body) {
    boolean isLonger = body.length >= LONGER;
    ByteBuffer frame = ByteBuffer.allocate((isLonger ? 4 : 2) + MASK.length + body.length);
    frame.put((byte) (0x80 | opcode)).put((byte) (0x80 | Math.min(body.length, LONGER)));
    if (isLonger) {
      frame.putChar((char) body.length);
    }
    frame.put(MASK);
    for (int i = 0; i < body.length; i++) {
      frame.put((byte) (body[i] ^ MASK[i % MASK.length]));
    }
    return frame.flip();
  }

  @Override
  public void send(String envelope) throws IOException {
    send(TEXT, envelope.getBytes(UTF_8));
  }

  public void request(int type, int action, String data) throws IOException {
    send("{\"type\":%d,\"action\":%d,\"index\":1,\"data\":%s}".formatted(type, action, data));
  }

  public void send(int opcode, byte[] body) throws IOException {
    ByteBuffer frame = frame(opcode, body);
    channel.write(frame);
    if (frame.hasRemaining()) {
      throw new IOException("the server has stopped reading");
    }
  }

  /** Waits for a message. Only before {@link #register}. */
  @Override
  public String await() throws IOException {
    String message;
    while ((message = poll()) == null) {
      awaitBytes();
    }
    return message;
  }

  /** Through the socket's stream, since only that has a timeout. */
  private void awaitBytes() throws IOException {
    unread.compact();
    int count =
        channel
            .socket()
            .getInputStream()
            .read(unread.array(), unread.position(), unread.remaining());
    if (count < 0) {
      throw new EOFException("the server closed a connection");
    }
    unread.position(unread.position() + count).flip();
  }

  void register(Selector selector, Object attachment) throws IOException {
    channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, attachment);
  }

  /** Takes in what has arrived, for {@link #poll}, and returns how many bytes that is. */
  int read() throws IOException {
    int count = channel.read(unread.compact());
    if (count < 0) {
      throw new EOFException("the server closed a connection");
    }
    unread.flip();
    return count;
  }

  /** The next whole message, with a character for each byte. Pings are dropped. */
  @Nullable String poll() throws IOException {
    while (unread.remaining() >= 2) {
      int start = unread.position();
      int head = unread.get(start + 1) == LONGER ? 4 : 2;
      if (unread.remaining() < head) {
        break;
      }
      int length = head == 2 ? unread.get(start + 1) : unread.getChar(start + 2);
      if (unread.remaining() < head + length) {
        break;
      }
      unread.position(start + head + length);
      int opcode = unread.get(start) & 0xf;
      if (opcode == CLOSE) {
        throw new EOFException("the server closed a WebSocket");
      } else if (opcode < CLOSE) {
        return new String(unread.array(), start + head, length, StandardCharsets.ISO_8859_1);
      }
    }
    return null;
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
