package dev.tactus.system;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;

/** A TCP relay on loopback, which stands for a network that can fail. */
final class Relay implements AutoCloseable {
  private final ServerSocket door = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Socket> sockets = new ArrayList<>();
  private final ByteArrayOutputStream carried = new ByteArrayOutputStream();
  private int target;
  private boolean isCut;
  private volatile boolean losesReplies;
  private volatile CompletableFuture<Void> stallEnded = CompletableFuture.completedFuture(null);

  Relay(int target) throws IOException {
    this.target = target;
    threads.submit(this::accept);
  }

  int port() {
    return door.getLocalPort();
  }

  /** All that it has passed on, both ways, as one character a byte. */
  String carried() {
    return carried.toString(ISO_8859_1);
  }

  /** Pushes 100 and 101 have this field on either codec, and no other message has. */
  boolean hasCarriedJsonState() {
    return carried().contains("{\"tick\":");
  }

  /** Reads no more until {@link #mend}, so that the sockets' buffers fill. */
  void stall() {
    stallEnded = new CompletableFuture<>();
  }

  /** Lets the client's bytes through, and none of the server's. */
  void loseReplies() {
    losesReplies = true;
  }

  /**
   * Resets every connection, and closes each new one until {@link #mend}. The JDK's WebSocket can
   * miss a plain close, which would leave a test to wait for the heartbeat.
   */
  synchronized void cut() throws IOException {
    isCut = true;
    for (Socket socket : sockets) {
      socket.close();
    }
    sockets.clear();
  }

  synchronized void mend(int newTarget) {
    target = newTarget;
    isCut = false;
    losesReplies = false;
    stallEnded.complete(null);
  }

  private Void accept() throws IOException {
    while (true) {
      link(door.accept());
    }
  }

  private synchronized void link(Socket client) throws IOException {
    if (isCut) {
      client.close();
      return;
    }
    Socket server = new Socket(InetAddress.getLoopbackAddress(), target);
    client.setSoLinger(true, 0);
    sockets.addAll(List.of(client, server));
    threads.submit(() -> copy(client, server, () -> false));
    threads.submit(() -> copy(server, client, () -> losesReplies));
  }

  private Void copy(Socket from, Socket to, BooleanSupplier loses) throws IOException {
    try (from;
        to) {
      byte[] bytes = new byte[8192];
      for (int count; (count = from.getInputStream().read(bytes)) > 0; ) {
        stallEnded.join();
        if (!loses.getAsBoolean()) {
          carried.write(bytes, 0, count);
          to.getOutputStream().write(bytes, 0, count);
        }
      }
      return null;
    }
  }

  @Override
  public void close() throws IOException {
    door.close();
    stallEnded.complete(null);
    cut();
    threads.shutdown();
  }
}
