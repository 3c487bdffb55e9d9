package dev.tactus.bench.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tactus.bench.plugin.Echo;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import java.util.function.Function;

/**
 * One connection of an {@link EchoLoad}. It compares every byte of every reply and parses nothing,
 * since it shares the machine with the server.
 */
final class EchoConnection implements Closeable {
  /** 100 bytes. Its text names the connection, so a reply to another one is wrong here. */
  private static final String REQUEST =
      "{\"type\":%d,\"action\":%d,\"index\":%s,\"data\":{\"number\":%3$s,\"text\":\"%018d\"}}";

  private static final String REPLY = REQUEST.replace("\"data\"", "\"code\":200,\"data\"");

  private final NumberedFrame request;
  private final NumberedFrame reply;
  private final ByteBuffer output;
  private final ByteBuffer input;
  private final byte[] actual;
  private final SocketChannel channel;

  EchoConnection(int port, int id, int inFlight, EchoLoad.Dialect dialect, Selector selector)
      throws IOException {
    boolean mirrored = dialect == EchoLoad.Dialect.MIRRORED;
    Function<String, byte[]> framing = mirrored ? Wire::be16Frame : Wire::frame;
    request = new NumberedFrame(envelope(REQUEST, id), framing);
    reply = new NumberedFrame(envelope(mirrored ? REQUEST : REPLY, id), framing);
    output = ByteBuffer.allocateDirect(inFlight * request.length());
    input = ByteBuffer.allocateDirect(inFlight * reply.length());
    actual = new byte[reply.length()];
    channel = SocketChannel.open(Wire.loopback(port));
    channel.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
    channel.register(selector, SelectionKey.OP_READ, this);
  }

  private static String envelope(String format, int id) {
    return format.formatted(Echo.TYPE, Echo.ACTION, NumberedFrame.SLOT, id);
  }

  void send(int count) throws IOException {
    output.clear();
    for (int i = 0; i < count; i++) {
      output.put(request.next());
    }
    channel.write(output.flip());
    if (output.hasRemaining()) {
      throw new IOException("the requests in flight don't fit the socket's buffer");
    }
  }

  /** Checks the whole replies that have come, and returns how many. */
  int receive() throws IOException {
    if (channel.read(input) < 0) {
      throw new EOFException("the server closed a connection");
    }
    input.flip();
    int count = 0;
    for (; input.remaining() >= actual.length; count++) {
      input.get(actual);
      byte[] expected = reply.next();
      if (!Arrays.equals(actual, expected)) {
        throw new IOException("expected " + body(expected) + " but got " + body(actual));
      }
    }
    input.compact();
    return count;
  }

  private static String body(byte[] frame) {
    return new String(frame, UTF_8).replaceFirst("^[^{]*", "");
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
