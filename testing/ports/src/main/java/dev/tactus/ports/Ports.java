package dev.tactus.ports;

import java.io.IOException;
import java.net.BindException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;

/**
 * TCP ports on loopback that stay free until a process binds them, and while it restarts.
 *
 * <p>They are below the range from which the system picks for port 0 and for outgoing connections.
 * Each is reserved against this and other JVMs by a UDP socket of the same number.
 */
public final class Ports {
  private static final int LOWEST = 20_000;
  private static final int LOWEST_EPHEMERAL = 32_768;
  private static final int ATTEMPTS = 100;

  /** The collector would close a socket that nothing refers to. */
  private static final Queue<DatagramSocket> RESERVATIONS = new ConcurrentLinkedQueue<>();

  private Ports() {}

  /** Reserves a port until this JVM ends. */
  public static int reserve() throws IOException {
    for (int attempt = 1; ; attempt++) {
      int port = ThreadLocalRandom.current().nextInt(LOWEST, LOWEST_EPHEMERAL);
      try {
        reserve(port);
        return port;
      } catch (BindException taken) {
        if (attempt == ATTEMPTS) {
          throw taken;
        }
      }
    }
  }

  static void reserve(int port) throws IOException {
    InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    // UDP comes first, since a probe of another's port could make its process fail to bind.
    RESERVATIONS.add(new DatagramSocket(address));
    try (Socket probe = new Socket()) {
      probe.bind(address);
    }
  }
}
