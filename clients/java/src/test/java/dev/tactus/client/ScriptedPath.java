package dev.tactus.client;

import dev.tactus.packets.PacketLink;
import dev.tactus.packets.PacketWriter;
import dev.tactus.packets.Packets;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/** The server's end of a datagram channel. It answers pings, and a test dictates the rest. */
final class ScriptedPath implements DatagramPath {
  /** The client's messages that have arrived, in hex. */
  final List<String> messages = new ArrayList<>();

  int packetsSent;
  boolean isBlocked;
  boolean isClosed;

  private final VirtualLoop loop;
  private final Events client;
  private final PacketLink link = new PacketLink(PacketLink.Side.SERVER);
  private final List<byte[]> written = new ArrayList<>();
  private final PacketWriter writer =
      new PacketWriter(link, (packet, length) -> written.add(Arrays.copyOf(packet, length)));

  ScriptedPath(VirtualLoop loop, Events client) {
    this.loop = loop;
    this.client = client;
  }

  @Override
  public void send(byte[] bytes, int length) {
    packetsSent++;
    if (isBlocked) {
      return;
    }
    ByteBuffer packet = ByteBuffer.wrap(bytes, 0, length);
    link.read(packet, loop.nanos());
    if (!packet.hasRemaining()) {
      write().forEach(this::deliver);
    }
    while (packet.hasRemaining()) {
      messages.add(HexFormat.of().formatHex(Packets.nextMessage(packet)));
    }
  }

  /** Makes the server's next packets, and doesn't deliver them. */
  List<byte[]> write(byte[]... contents) {
    Arrays.stream(contents).forEach(message -> writer.add(message, loop.nanos()));
    writer.send(loop.nanos());
    List<byte[]> packets = List.copyOf(written);
    written.clear();
    return packets;
  }

  void deliver(byte[] packet) {
    loop.execute(
        () -> {
          if (!isClosed) {
            client.onPacket(ByteBuffer.wrap(packet));
          }
        });
  }

  void say(byte[]... contents) {
    write(contents).forEach(this::deliver);
    loop.settle();
  }

  @Override
  public void close() {
    isClosed = true;
  }
}
