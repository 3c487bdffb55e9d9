package dev.tactus.recorder;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.tactus.spi.record.Frame;
import dev.tactus.spi.record.RecordProto.RecordPkg;
import dev.tactus.spi.record.RecordProto.RecordReq;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.InstantSource;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.event.Level;

/**
 * Receives {@code RecordReq} messages from other programs. The protocol has no replies, so a writer
 * can't be refused. What can't be handled yet is left unread, and TCP slows the writer down.
 */
final class RecordServer {
  private static final int LENGTH_BITS = 22;
  private static final long RETRY_MILLIS = 250;

  private final Settings.Server settings;
  private final ExternalRecords records;
  private final Logger log;
  private final ThrottledLog warnings;
  private final ThrottledLog trouble;
  private final ServerSocket listener;
  private final Semaphore connectionPermits;
  private final Set<Socket> connections = ConcurrentHashMap.newKeySet();
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Thread acceptor = daemon("record-server", this::acceptAll);

  RecordServer(Settings.Server settings, ExternalRecords records, InstantSource clock, Logger log)
      throws IOException {
    this.settings = settings;
    this.records = records;
    this.log = log;
    this.warnings = new ThrottledLog(log, Level.WARN, clock);
    this.trouble = new ThrottledLog(log, Level.ERROR, clock);
    this.listener = new ServerSocket();
    this.connectionPermits = new Semaphore(settings.maxConnections());
  }

  void start() throws IOException {
    try {
      listener.bind(new InetSocketAddress(settings.bind(), settings.port()));
    } catch (IOException failure) {
      listener.close();
      throw new IOException(
          "The record server can't listen on %s:%d (plugins.recorder.server): %s"
              .formatted(settings.bind(), settings.port(), failure.getMessage()),
          failure);
    }
    log.info("The record server listens on {}:{}", settings.bind(), listener.getLocalPort());
    acceptor.start();
  }

  /** Interrupts nothing, since that would close a file in the middle of a write. */
  void close() {
    closed.countDown();
    close(listener);
    connectionPermits.release();
    try {
      acceptor.join();
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
    connections.forEach(this::close);
    records.close();
  }

  private void close(Closeable socket) {
    try {
      socket.close();
    } catch (IOException failure) {
      warnings.report("Can't close " + socket + ": " + failure);
    }
  }

  private void acceptAll() {
    while (isOpen()) {
      if (!connectionPermits.tryAcquire()) {
        warnings.report("The record server has its max_connections, so further writers must wait");
        connectionPermits.acquireUninterruptibly();
      }
      retryUntilDone("take a connection", this::accept);
    }
  }

  private void accept() throws IOException {
    Socket socket = listener.accept();
    connections.add(socket);
    daemon("record-from-" + socket.getPort(), () -> serve(socket)).start();
  }

  private void serve(Socket socket) {
    String writer = String.valueOf(socket.getRemoteSocketAddress());
    try (socket) {
      socket.setKeepAlive(true);
      take(new BufferedInputStream(socket.getInputStream(), 64 * 1024), writer);
    } catch (IOException failure) {
      if (isOpen()) {
        warnings.report("Closed the record connection of " + writer + ": " + failure.getMessage());
      }
    } finally {
      connections.remove(socket);
      connectionPermits.release();
    }
  }

  /** Handles one writer's messages, until they end or the server closes. */
  void take(InputStream input, String writer) throws IOException {
    for (byte[] body = read(input); body != null && isOpen(); body = read(input)) {
      handle(body, writer);
    }
  }

  /** The body of the next {@code pack} frame, or null at the end. */
  private byte @Nullable [] read(InputStream input) throws IOException {
    byte[] headBytes = input.readNBytes(Integer.BYTES);
    if (headBytes.length == 0) {
      return null;
    }
    int head =
        ByteBuffer.wrap(whole(headBytes, Integer.BYTES)).order(ByteOrder.LITTLE_ENDIAN).getInt();
    int flag = head >>> LENGTH_BITS;
    int length = head & ((1 << LENGTH_BITS) - 1);
    if (settings.packFlag() != 0 && flag != settings.packFlag()) {
      throw new ProtocolException(
          "its flag is " + flag + ", and pack_flag is " + settings.packFlag());
    }
    if (length == 0 || length > settings.maxFrameBytes()) {
      throw new ProtocolException(
          "a message must have 1 to %d bytes (max_frame_bytes), not %d"
              .formatted(settings.maxFrameBytes(), length));
    }
    return whole(input.readNBytes(length), length);
  }

  private static byte[] whole(byte[] read, int length) throws EOFException {
    if (read.length < length) {
      throw new EOFException("it ended inside a message");
    }
    return read;
  }

  /** Skips a bad message, since the framing still holds and other games share the connection. */
  private void handle(byte[] body, String writer) {
    RecordReq request;
    try {
      request = RecordReq.parseFrom(body);
    } catch (InvalidProtocolBufferException malformed) {
      warnings.report("Skipped a message of " + writer + " that is no RecordReq");
      return;
    }
    if (!request.hasGameId()) {
      warnings.report("Skipped a message of " + writer + " that has no game_id");
      return;
    }
    long gameId = request.getGameId();
    if (!request.getRecordName().isBlank()) {
      records.name(gameId, request.getRecordName());
    }
    if (request.hasPkg()) {
      RecordPkg pkg = request.getPkg();
      Frame frame = new Frame(pkg.getCmd(), pkg.getTimeOfffect(), pkg.getFragmentData());
      retryUntilDone("write a record", () -> records.append(gameId, frame));
    }
    if (request.getFinish()) {
      retryUntilDone("finish a record", () -> records.finish(gameId));
    }
  }

  /** Tries until it works or the server closes. */
  private void retryUntilDone(String what, DiskWork work) {
    while (isOpen()) {
      try {
        work.run();
        return;
      } catch (IOException failure) {
        if (isOpen()) {
          trouble.report("The record server can't " + what + ", so its writers wait: " + failure);
          pause();
        }
      }
    }
  }

  private void pause() {
    try {
      var unused = closed.await(RETRY_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException stop) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("a thread of the record server was interrupted", stop);
    }
  }

  private boolean isOpen() {
    return closed.getCount() > 0;
  }

  private static Thread daemon(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    return thread;
  }
}
