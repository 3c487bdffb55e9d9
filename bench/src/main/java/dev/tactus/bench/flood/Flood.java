package dev.tactus.bench.flood;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tactus.bench.load.Wire;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;

/** A fixed number of connections to a port on loopback, none of which logs in. */
abstract class Flood {
  /** What has been sent or received. */
  long traffic;

  private final int port;
  private final int connections;

  private Flood(int port, int connections) {
    this.port = port;
    this.connections = connections;
  }

  /** Starts a new connection's work, and registers it if it has more to do. */
  abstract void begin(SocketChannel channel, Selector selector) throws IOException;

  /** Returns false if the connection has ended, and another is to take its place. */
  abstract boolean proceed(SelectionKey key) throws IOException;

  /** Floods for this long, and returns its traffic in bytes. */
  final long run(Duration time) throws IOException {
    long end = System.nanoTime() + time.toNanos();
    try (Selector selector = Selector.open()) {
      try {
        for (int missing = connections; System.nanoTime() < end; ) {
          if (missing > 0) {
            begin(SocketChannel.open(Wire.loopback(port)), selector);
            missing--;
            selector.selectNow();
          } else {
            selector.select(10);
          }
          for (SelectionKey key : selector.selectedKeys()) {
            if (!proceed(key)) {
              key.channel().close();
              missing++;
            }
          }
          selector.selectedKeys().clear();
        }
      } finally {
        for (SelectionKey key : List.copyOf(selector.keys())) {
          key.channel().close();
        }
      }
    }
    return traffic;
  }

  /** 250 connections write one-byte frames as fast as they can, and never read. */
  static Flood tinyFrames(int port) {
    return new Writers(port, 250, Wire.frame("x"), 13_000, /* repeats= */ true);
  }

  /** 1,250 connections each write most of a frame of 256 KiB, and then wait. */
  static Flood unfinishedFrames(int port) {
    byte[] most = new byte[250_000];
    ByteBuffer.wrap(Wire.frame("x".repeat(256 << 10))).get(most);
    return new Writers(port, 1250, most, 1, /* repeats= */ false);
  }

  /** 30 connections download a file as fast as they can, again and again. */
  static Flood downloads(int webPort, String path, long length) {
    return new Readers(webPort, path, length);
  }

  private static final class Writers extends Flood {
    private final ByteBuffer bytes;
    private final boolean repeats;

    Writers(int port, int connections, byte[] piece, int pieces, boolean repeats) {
      super(port, connections);
      this.repeats = repeats;
      bytes = ByteBuffer.allocateDirect(piece.length * pieces);
      while (bytes.hasRemaining()) {
        bytes.put(piece);
      }
      bytes.flip();
    }

    @Override
    void begin(SocketChannel channel, Selector selector) throws IOException {
      channel.configureBlocking(false).register(selector, SelectionKey.OP_WRITE, bytes.duplicate());
    }

    @Override
    boolean proceed(SelectionKey key) {
      ByteBuffer unsent = (ByteBuffer) key.attachment();
      try {
        traffic += ((SocketChannel) key.channel()).write(unsent);
      } catch (IOException closedByTheNode) {
        return false;
      }
      if (!unsent.hasRemaining()) {
        unsent.rewind();
        key.interestOps(repeats ? SelectionKey.OP_WRITE : 0);
      }
      return true;
    }
  }

  private static final class Readers extends Flood {
    private final ByteBuffer scrap = ByteBuffer.allocateDirect(64 << 10);
    private final byte[] request;
    private final long length;

    Readers(int port, String path, long length) {
      super(port, 30);
      this.request = ("GET " + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n").getBytes(UTF_8);
      this.length = length;
    }

    @Override
    void begin(SocketChannel channel, Selector selector) throws IOException {
      channel.write(ByteBuffer.wrap(request));
      channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, 0L);
    }

    @Override
    boolean proceed(SelectionKey key) throws IOException {
      int count = ((SocketChannel) key.channel()).read(scrap.clear());
      long received = (Long) key.attachment();
      if (count < 0 && received <= length) { // The response's head is among them.
        throw new IOException("a download was cut short after " + received + " bytes");
      }
      key.attach(received + count);
      traffic += Math.max(0, count);
      return count >= 0;
    }
  }
}
