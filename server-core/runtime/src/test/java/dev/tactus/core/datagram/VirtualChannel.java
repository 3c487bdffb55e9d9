package dev.tactus.core.datagram;

import dev.tactus.api.Connection;
import dev.tactus.core.config.ConfReader;
import dev.tactus.core.service.Simulation;
import dev.tactus.packets.Fragments;
import dev.tactus.packets.PacketLink;
import dev.tactus.packets.PacketWriter;
import dev.tactus.packets.Packets;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;

/** A channel and its client on a virtual clock. The path to the client has a bottleneck. */
final class VirtualChannel implements PacketPath, DatagramChannel.Handler {
  static final long MILLISECOND = 1_000_000;

  final Simulation clock = new Simulation();
  final Datagrams datagrams;
  final PacketChannel channel;
  final PacketLink link = new PacketLink(PacketLink.Side.CLIENT);
  final PacketWriter writer = new PacketWriter(link, this::sendToServer);
  final List<Object> events = new ArrayList<>();
  final List<Integer> roundTrips = new ArrayList<>();
  final List<byte[]> heard = new ArrayList<>();
  private final MeterRegistry meters = new SimpleMeterRegistry();
  private final Fragments fragments = new Fragments();
  private final Random random;

  Consumer<byte[]> client = message -> {};
  Consumer<byte[]> changeHead = packet -> {};
  long oneWayMillis = 25;
  long jitterMillis;
  long answerMillis = 30;
  double loss;
  double bytesPerSecond = 1e12;
  long bufferMillis = 60_000;
  boolean isWritable = true;
  int packetsSent;
  private long freeAt;
  private boolean isAnswerDue;

  VirtualChannel(long seed) {
    random = new Random(seed);
    datagrams =
        new Datagrams(
            new ConfReader(Path.of("."), Map.of()).parse("", "test", List.of()).limits(),
            clock,
            meters);
    datagrams.offer("udp", issued -> Map.of());
    channel = (PacketChannel) datagrams.open("udp", new Connection(1, "test", "127.0.0.1"), this);
    channel.whenClosed(() -> events.add("ended"));
  }

  /** Opens the channel, and pings until datagrams flow on both sides. */
  VirtualChannel flowing() {
    channel.open(this);
    while (events.isEmpty()) {
      writer.send(clock.nanos());
      advance(100);
    }
    advance(2 * oneWayMillis);
    return this;
  }

  void advance(long millis) {
    clock.advance(Duration.ofMillis(millis));
  }

  int dropped(String reason) {
    return (int) meters.get("datagrams_dropped").tag("reason", reason).counter().count();
  }

  int flowingChannels() {
    return (int) meters.get("datagram_channels").gauge().value();
  }

  private void sendToServer(byte[] packet, int length) {
    byte[] copy = Arrays.copyOf(packet, length);
    changeHead.accept(copy);
    carry(clock.nanos(), () -> channel.receive(ByteBuffer.wrap(copy)));
  }

  @Override
  public void send(byte[] packet, int length) {
    packetsSent++;
    if (freeAt - clock.nanos() <= bufferMillis * MILLISECOND) {
      freeAt = Math.max(freeAt, clock.nanos()) + (long) ((length + 50) * 1e9 / bytesPerSecond);
      ByteBuffer copy = ByteBuffer.wrap(Arrays.copyOf(packet, length));
      carry(freeAt, () -> arrive(copy));
    }
  }

  private void carry(long from, Runnable arrival) {
    if (random.nextDouble() >= loss) {
      clock.at(from + (oneWayMillis + random.nextLong(jitterMillis + 1)) * MILLISECOND, arrival);
    }
  }

  private void arrive(ByteBuffer packet) {
    link.read(packet, clock.nanos());
    if (packet.hasRemaining() && !isAnswerDue) {
      isAnswerDue = true;
      clock.after(
          Duration.ofMillis(answerMillis),
          () -> {
            isAnswerDue = false;
            writer.add(new byte[] {3}, clock.nanos());
            writer.flush(clock.nanos());
          });
    }
    while (packet.hasRemaining()) {
      byte[] message = Packets.nextMessage(packet);
      byte[] whole = Fragments.isFragment(message) ? fragments.join(message) : message;
      if (whole != null) {
        client.accept(whole);
      }
    }
  }

  @Override
  public void execute(Runnable task) {
    clock.execute(task);
  }

  @Override
  public boolean isWritable() {
    return isWritable;
  }

  @Override
  public void close() {
    events.add("path closed");
  }

  @Override
  public Drops.Reason onMessage(byte[] message) {
    heard.add(message);
    return message[0] == 0 ? Drops.Reason.MALFORMED : null;
  }

  @Override
  public void onFlowing(boolean isFlowing) {
    events.add(isFlowing);
  }

  @Override
  public void onRoundTrip(int millis) {
    roundTrips.add(millis);
  }
}
