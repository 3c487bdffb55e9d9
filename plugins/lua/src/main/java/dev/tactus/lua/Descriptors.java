package dev.tactus.lua;

import com.google.protobuf.ByteString;
import dev.tactus.spi.net.TcpSocket;
import dev.tactus.spi.net.TcpStream;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;

/** The node's open sockets, by the numbers that scripts pass around. Safe on any thread. */
final class Descriptors {
  /** One socket. Its number is never used again. */
  static final class Descriptor {
    private static final long FIRST_WARNING = 1 << 20;

    final long fd;
    final TcpSocket socket;

    /** Tells whoever reads the socket how many bytes are unsent. */
    volatile LongConsumer onBacklog = bytes -> {};

    volatile boolean isClosing;
    private volatile long nextWarning = FIRST_WARNING;

    private Descriptor(long fd, TcpSocket socket) {
      this.fd = fd;
      this.socket = socket;
    }

    boolean write(ByteString bytes) {
      if (!(socket instanceof TcpStream stream)) {
        return false;
      }
      long unsent = stream.unsent() + bytes.size();
      if (unsent >= nextWarning) {
        nextWarning = 2 * Long.highestOneBit(unsent);
        onBacklog.accept(unsent);
      } else if (unsent == bytes.size() && nextWarning != FIRST_WARNING) {
        nextWarning = FIRST_WARNING;
      }
      return stream.write(bytes);
    }
  }

  private final Map<Long, Descriptor> open = new ConcurrentHashMap<>();
  private final AtomicLong last = new AtomicLong();

  long add(TcpSocket socket) {
    long fd = last.incrementAndGet();
    open.put(fd, new Descriptor(fd, socket));
    socket.whenClosed().thenRun(() -> open.remove(fd));
    return fd;
  }

  Optional<Descriptor> find(long fd) {
    return Optional.ofNullable(open.get(fd));
  }

  Optional<TcpStream> stream(long fd) {
    return find(fd).map(found -> found.socket instanceof TcpStream stream ? stream : null);
  }
}
