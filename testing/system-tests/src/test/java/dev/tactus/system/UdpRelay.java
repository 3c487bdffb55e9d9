package dev.tactus.system;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A NAT on loopback, which stands for a bad network. A node sends its clients here if its UDP
 * listener has this {@code public_port}.
 */
final class UdpRelay implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  /** Only a fragment makes a datagram this long. */
  private static final int FULL_BYTES = 1100;

  final AtomicInteger fragments = new AtomicInteger();

  private final DatagramSocket front = new DatagramSocket(0, LOOPBACK);
  private final ExecutorService readers = Executors.newCachedThreadPool();
  private final ScheduledExecutorService delays = Executors.newSingleThreadScheduledExecutor();
  private final Map<SocketAddress, DatagramSocket> backs = new HashMap<>();
  private final Set<SocketAddress> clients = ConcurrentHashMap.newKeySet();
  private final Random random = new Random(1);
  private InetAddress outside = LOOPBACK;
  private volatile InetSocketAddress node;
  private volatile double loss;
  private volatile int jitterMillis;
  private volatile DatagramPacket lastFromClient;

  UdpRelay() throws IOException {
    readers.submit(this::relayFromClients);
  }

  int port() {
    return front.getLocalPort();
  }

  void leadTo(int port) {
    node = new InetSocketAddress(LOOPBACK, port);
  }

  int clientsSeen() {
    return clients.size();
  }

  /** A loss of 1 blocks UDP. Jitter of more than a tick reorders states. */
  void set(double newLoss, int newJitterMillis) {
    loss = newLoss;
    jitterMillis = newJitterMillis;
  }

  /** Gives every client another port, and another address where loopback has more than one. */
  synchronized void moveClients() throws IOException {
    if (System.getProperty("os.name").equals("Linux")) {
      outside = InetAddress.getByName(outside.equals(LOOPBACK) ? "127.0.0.2" : "127.0.0.1");
    }
    backs.values().forEach(DatagramSocket::close);
    backs.clear();
  }

  /** Sends the node the last datagram that a client has sent, whatever the loss. */
  void repeatLastFromClient() throws IOException {
    DatagramPacket last = lastFromClient;
    backOf(last.getSocketAddress())
        .send(new DatagramPacket(last.getData(), last.getLength(), node));
  }

  private Void relayFromClients() throws IOException {
    while (true) {
      DatagramPacket datagram = receive(front);
      lastFromClient = datagram;
      clients.add(datagram.getSocketAddress());
      pass(datagram, backOf(datagram.getSocketAddress()), node);
    }
  }

  private synchronized DatagramSocket backOf(SocketAddress client) throws IOException {
    if (!backs.containsKey(client)) {
      DatagramSocket back = new DatagramSocket(0, outside);
      backs.put(client, back);
      readers.submit(() -> relayToClient(back, client));
    }
    return backs.get(client);
  }

  private Void relayToClient(DatagramSocket back, SocketAddress client) throws IOException {
    while (true) {
      DatagramPacket datagram = receive(back);
      if (datagram.getLength() >= FULL_BYTES) {
        fragments.incrementAndGet();
      }
      pass(datagram, front, client);
    }
  }

  private static DatagramPacket receive(DatagramSocket socket) throws IOException {
    DatagramPacket datagram = new DatagramPacket(new byte[1500], 1500);
    socket.receive(datagram);
    return datagram;
  }

  private void pass(DatagramPacket datagram, DatagramSocket from, SocketAddress to) {
    if (random.nextDouble() >= loss) {
      delays.schedule(
          () -> {
            from.send(new DatagramPacket(datagram.getData(), datagram.getLength(), to));
            return null;
          },
          random.nextInt(jitterMillis + 1),
          TimeUnit.MILLISECONDS);
    }
  }

  @Override
  public void close() throws IOException {
    front.close();
    moveClients();
    readers.shutdown();
    delays.shutdownNow();
  }
}
