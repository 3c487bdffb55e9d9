package dev.tactus.core.datagram;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.tactus.api.Connection;
import dev.tactus.core.datagram.Drops.Reason;
import dev.tactus.core.timer.RateLimit;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.packets.PacketLink;
import dev.tactus.packets.PacketWriter;
import dev.tactus.packets.Packets;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/**
 * The packets of an open channel, both ways. It runs on the path's thread, but for {@link #send}
 * and {@link #close}.
 */
final class PacketExchange {
  /** The packets, and the messages, that are allowed on top for pings and acknowledgements. */
  static final int SPARE_PER_SECOND = 300;

  private static final long REPORT_INTERVAL = Duration.ofSeconds(1).toNanos();

  private final Datagrams shared;
  private final Scheduler clock;
  private final Drops drops;
  private final Connection client;
  private final PacketPath path;
  private final DatagramChannel.Handler handler;
  private final PacketLink link = new PacketLink(PacketLink.Side.SERVER);
  private final PacketWriter writer = new PacketWriter(link, this::onPacketWritten);
  private final Outbox outbox = new Outbox();
  private final Runnable flush = this::flush;
  private final RateLimit packetRate;
  private final RateLimit messageRate;
  private final Deadline silence;
  private SendRate sendRate = new SendRate(link);
  private boolean isFlowing;
  private long reportAt;
  private volatile boolean isClosed;

  PacketExchange(
      Datagrams shared, Connection client, PacketPath path, DatagramChannel.Handler handler) {
    this.shared = shared;
    this.clock = shared.clock;
    this.drops = shared.drops();
    this.client = client;
    this.path = path;
    this.handler = handler;
    int rate = shared.messagesPerSecond == 0 ? 0 : shared.messagesPerSecond + SPARE_PER_SECOND;
    this.messageRate = new RateLimit(rate);
    this.packetRate = new RateLimit(rate);
    this.silence = new Deadline(clock, () -> path.execute(() -> updateFlow(clock.nanos())));
  }

  void send(byte[] message) {
    switch (outbox.add(message)) {
      case FIRST -> path.execute(flush);
      case FULL -> drops.count(Reason.SLOW_PATH);
      case ADDED -> {}
    }
  }

  private void flush() {
    long now = clock.nanos();
    List<byte[]> messages = outbox.take();
    try {
      for (byte[] message : messages) {
        if (isClosed) {
          return;
        } else if (path.isWritable() && sendRate.tryTake(message.length, now)) {
          writer.add(message, now);
        } else {
          drops.count(Reason.SLOW_PATH);
        }
      }
    } finally {
      messages.clear();
    }
    writer.flush(now);
    updateFlow(now);
  }

  private void onPacketWritten(byte[] packet, int length) {
    sendRate.onSent(length);
    SimulatedNetwork network = shared.simulated;
    if (network == null) {
      path.send(packet, length);
    } else {
      byte[] copy = Arrays.copyOf(packet, length);
      carry(network, () -> path.send(copy, length));
    }
  }

  void receive(ByteBuffer packet) {
    if (isClosed) {
      return;
    }
    if (packet.remaining() > Packets.MAX_BYTES) {
      drops.count(Reason.OVERSIZED);
    } else if (packet.remaining() < Packets.HEAD_BYTES) {
      drops.count(Reason.TRUNCATED);
    } else if (!packetRate.tryTake(clock.nanos())) {
      drops.count(Reason.OVER_RATE);
    } else {
      SimulatedNetwork network = shared.simulated;
      if (network == null) {
        read(packet);
      } else {
        ByteBuffer copy = ByteBuffer.allocate(packet.remaining()).put(packet).flip();
        carry(network, () -> read(copy));
      }
    }
  }

  private void carry(SimulatedNetwork network, Runnable arrival) {
    Runnable whileOpen =
        () -> {
          if (!isClosed) {
            arrival.run();
          }
        };
    network.carry(client, () -> path.execute(whileOpen));
  }

  private void read(ByteBuffer packet) {
    long now = clock.nanos();
    long answered = link.answered();
    if (link.read(packet, now) == PacketLink.MALFORMED) {
      drops.count(Reason.MALFORMED);
      return;
    }
    if (!packet.hasRemaining() && path.isWritable()) {
      writer.send(now);
    }
    if (link.answered() > answered) {
      sendRate.onAnswer(now);
      reportRoundTrip(now);
      updateFlow(now);
    }
    while (packet.hasRemaining() && !isClosed) {
      byte[] message = Packets.nextMessage(packet);
      Reason dropped = messageRate.tryTake(now) ? handler.onMessage(message) : Reason.OVER_RATE;
      if (dropped != null) {
        drops.count(dropped);
      }
    }
  }

  private void reportRoundTrip(long now) {
    if (now >= reportAt && link.roundTrip() >= 0) {
      reportAt = now + REPORT_INTERVAL;
      handler.onRoundTrip((int) NANOSECONDS.toMillis(link.roundTrip()));
    }
  }

  private void updateFlow(long now) {
    boolean flows = !isClosed && link.isFlowing(now);
    silence.set(flows ? link.flowsUntil() : PacketLink.NEVER);
    if (flows != isFlowing) {
      isFlowing = flows;
      shared.flowing.addAndGet(flows ? 1 : -1);
      handler.onFlowing(flows);
    }
  }

  void onNewRoute() {
    sendRate = new SendRate(link);
  }

  void close() {
    isClosed = true;
    path.execute(
        () -> {
          updateFlow(clock.nanos());
          path.close();
        });
  }
}
