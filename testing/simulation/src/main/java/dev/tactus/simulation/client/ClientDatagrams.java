package dev.tactus.simulation.client;

import static java.util.Objects.requireNonNull;

import dev.tactus.client.ClientChannel;
import dev.tactus.client.Loop;
import dev.tactus.core.datagram.PacketChannel;
import dev.tactus.core.datagram.PacketPath;
import dev.tactus.simulation.world.EventQueue;
import io.micrometer.core.instrument.Timer;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A connection's datagram channel, on a path that loses and reorders packets, and at times goes
 * silent.
 */
final class ClientDatagrams implements PacketPath {
  private static final long LONGEST_DELAY = 300 * EventQueue.MILLIS;
  private static final long SILENCE = 2000 * EventQueue.MILLIS;

  private record EventLoop(EventQueue events) implements Loop {
    @Override
    public void execute(Runnable task) {
      events.after(Duration.ZERO, task);
    }

    @Override
    public Timer after(Duration delay, Runnable task) {
      return events.after(delay, task)::cancel;
    }

    @Override
    public long nanos() {
      return events.nanos();
    }
  }

  final ClientChannel client;

  private final ClientLink link;
  private final EventQueue events;
  private @Nullable PacketChannel server;
  private long silentUntil;

  ClientDatagrams(ClientLink link, EventQueue events, ClientChannel.Owner owner) {
    this.link = link;
    this.events = events;
    this.client = new ClientChannel(new EventLoop(events), this::sendToGate, owner, () -> {});
  }

  /**
   * Has the gate offer this path under a name of its own, and opens it as soon as its ticket is
   * made.
   */
  void offerAs(String transport) {
    link.gate
        .node()
        .ifPresent(
            node ->
                node.datagrams()
                    .offer(
                        transport,
                        channel -> {
                          server = channel;
                          channel.open(this);
                          events.after(Duration.ZERO, client::ping);
                          return Map.of();
                        }));
  }

  private void sendToGate(byte[] packet, int length) {
    carry(packet, length, arrived -> link.execute(() -> requireNonNull(server).receive(arrived)));
  }

  @Override
  public void send(byte[] packet, int length) {
    carry(packet, length, client::receive);
  }

  private void carry(byte[] packet, int length, Consumer<ByteBuffer> end) {
    if (events.oneIn(200)) {
      silentUntil = events.nanos() + SILENCE;
    }
    if (events.nanos() >= silentUntil && !events.oneIn(10)) {
      ByteBuffer copy = ByteBuffer.wrap(Arrays.copyOf(packet, length));
      events.at(events.nanos() + events.random.nextLong(LONGEST_DELAY), () -> end.accept(copy));
    }
  }

  @Override
  public void execute(Runnable task) {
    link.execute(task);
  }

  @Override
  public boolean isWritable() {
    return true;
  }

  /** The client hears nothing of it, and closes its own end when its pings go unanswered. */
  @Override
  public void close() {}
}
