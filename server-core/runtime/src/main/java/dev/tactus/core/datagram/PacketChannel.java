package dev.tactus.core.datagram;

import dev.tactus.api.Connection;
import dev.tactus.core.timer.Scheduler;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A channel on any transport: first a ticket, and then, once, a {@link PacketPath}. */
public final class PacketChannel implements DatagramChannel {
  static final Duration TICKET_LIFETIME = Duration.ofSeconds(10);

  private final Datagrams shared;
  private final Connection client;
  private final Handler handler;
  private final Scheduler.Alarm expiry;
  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  private volatile Map<String, Object> ticket = Map.of();
  private boolean isClosed;
  private volatile @Nullable PacketExchange exchange;

  private PacketChannel(Datagrams shared, Connection client, Handler handler) {
    this.shared = shared;
    this.client = client;
    this.handler = handler;
    this.expiry = shared.clock.after(TICKET_LIFETIME, this::expire);
  }

  static PacketChannel issue(
      Datagrams shared, DatagramListener listener, Connection client, Handler handler) {
    PacketChannel channel = new PacketChannel(shared, client, handler);
    channel.ticket = listener.issueTicket(channel);
    return channel;
  }

  public Connection client() {
    return client;
  }

  @Override
  public Object ticket() {
    return ticket;
  }

  /** Uses the ticket up. Returns false if it has been used, has expired or has been voided. */
  public synchronized boolean open(PacketPath path) {
    if (isClosed || exchange != null) {
      return false;
    }
    expiry.cancel();
    exchange = new PacketExchange(shared, client, path, handler);
    return true;
  }

  /** Takes a packet from the client, on the path's thread. It keeps nothing of the buffer. */
  public void receive(ByteBuffer packet) {
    PacketExchange open = exchange;
    if (open != null) {
      open.receive(packet);
    }
  }

  /** Forgets how fast the path was, since it now leads elsewhere. Call on the path's thread. */
  public void onNewRoute() {
    PacketExchange open = exchange;
    if (open != null) {
      open.onNewRoute();
    }
  }

  @Override
  public void send(byte[] message) {
    if (message.length == 0 || message.length > MAX_MESSAGE_BYTES) {
      throw new IllegalArgumentException(
          "a datagram message can't have " + message.length + " bytes");
    }
    PacketExchange open = exchange;
    if (open != null) {
      open.send(message);
    }
  }

  /** Runs a brief task, on any thread, when the channel ends or its ticket expires. */
  public void whenClosed(Runnable task) {
    closed.thenRun(task);
  }

  private void expire() {
    synchronized (this) {
      if (exchange != null) {
        return;
      }
      isClosed = true;
    }
    closed.complete(null);
  }

  /** The transport calls this too, when its path has ended. */
  @Override
  public void close() {
    synchronized (this) {
      if (isClosed) {
        return;
      }
      isClosed = true;
    }
    expiry.cancel();
    PacketExchange open = exchange;
    if (open != null) {
      open.close();
    }
    closed.complete(null);
  }
}
