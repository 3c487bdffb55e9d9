package dev.tactus.bench.lossy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;

/**
 * Hosts that reach each other through a relay of IP packets, so that TCP and UDP meet the same
 * delay and loss. It must be made in a {@link Namespace}. The players are host 1, and servers
 * follow.
 *
 * <p>A host binds its {@link #localAddress}, and others send to its {@link #remoteAddress}, which
 * is routed to the relay. The relay swaps the second bytes of a packet's two addresses, which makes
 * the source remote and the destination local, and leaves every checksum right.
 */
public final class LossyNetwork implements AutoCloseable {
  public static final int FIRST_SERVER = 2;

  private static final int PLAYERS = 1;
  private static final String DEVICE = "lossy";
  private static final int SOURCE = 12;
  private static final int DESTINATION = 16;

  /** The relay polls, since waking it would cost the sender of each packet some CPU time. */
  private static final long POLL_NANOS = 200_000;

  private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
  private final AtomicLongArray receiveNanos = new AtomicLongArray(256);
  private final TunDevice device = new TunDevice(DEVICE);
  private final DelayLine line;
  private final CompletableFuture<Void> relay;
  private volatile boolean isClosed;

  public LossyNetwork(int servers, Duration roundTrip) throws IOException, InterruptedException {
    line = new DelayLine(roundTrip.dividedBy(2));
    // The queue is long enough that a brief pause of the relay loses nothing.
    Namespace.shell("ip link set lo up; ip link set " + DEVICE + " txqueuelen 30000 up");
    for (int host = PLAYERS; host < FIRST_SERVER + servers; host++) {
      Namespace.shell("ip address add " + localAddress(host) + " dev " + DEVICE);
    }
    Namespace.shell(
        "ip route add %s/24 dev %s src %s"
            .formatted(remoteAddress(0), DEVICE, localAddress(PLAYERS)));
    relay = CompletableFuture.runAsync(this::relay, task -> new Thread(task, "relay").start());
  }

  /** Both kinds of address are in the range that RFC 2544 sets aside for benchmarks. */
  public static String localAddress(int host) {
    return "198.18.0." + host;
  }

  public static String remoteAddress(int host) {
    return "198.19.0." + host;
  }

  /** The chance that a packet is lost, in each direction. */
  public void setLoss(int percent) {
    line.setLoss(percent);
  }

  /**
   * The CPU time that the kernel has taken so far to bring packets to this server's sockets. It
   * includes TCP's handling of acknowledgements, which a process's own time never shows.
   */
  public Duration receiveTime(int server) {
    return Duration.ofNanos(receiveNanos.get(server));
  }

  private void relay() {
    try (device) {
      while (!isClosed) {
        for (byte[] packet; (packet = device.read()) != null; ) {
          if (packet[0] >> 4 == 4) { // The kernel also looks for IPv6 routers.
            line.add(packet, System.nanoTime());
          }
        }
        for (byte[] packet; (packet = line.poll(System.nanoTime())) != null; ) {
          deliver(packet);
        }
        LockSupport.parkNanos(POLL_NANOS);
      }
    } catch (IOException broken) {
      throw new UncheckedIOException(broken);
    }
  }

  private void deliver(byte[] packet) throws IOException {
    byte local = packet[SOURCE + 1];
    packet[SOURCE + 1] = packet[DESTINATION + 1];
    packet[DESTINATION + 1] = local;
    int host = Byte.toUnsignedInt(packet[DESTINATION + 3]);
    if (host == PLAYERS) {
      device.write(packet);
      return;
    }
    // Reading this clock is a system call too, so the cost of one reading is taken off.
    long first = threads.getCurrentThreadCpuTime();
    long began = threads.getCurrentThreadCpuTime();
    device.write(packet);
    receiveNanos.addAndGet(host, threads.getCurrentThreadCpuTime() - began - (began - first));
  }

  /** Throws if the relay has failed. */
  @Override
  public void close() {
    isClosed = true;
    relay.join();
  }
}
