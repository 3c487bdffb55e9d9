package dev.tactus.testkit;

import dev.tactus.client.ClientChannel;
import dev.tactus.client.Loop;
import dev.tactus.core.badnetwork.BadNetwork;
import dev.tactus.core.datagram.PacketChannel;
import dev.tactus.core.datagram.PacketPath;
import dev.tactus.core.service.Simulation;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.function.Consumer;

/** Joins the server's datagram channel to the Java client's, across a bad network. */
final class MemoryPath implements PacketPath {
  private record SimulatedLoop(Simulation simulation) implements Loop {
    @Override
    public void execute(Runnable task) {
      simulation.execute(task);
    }

    @Override
    public Timer after(Duration delay, Runnable task) {
      return simulation.after(delay, task)::cancel;
    }

    @Override
    public long nanos() {
      return simulation.nanos();
    }
  }

  final ClientChannel client;
  private final PacketChannel server;
  private final MemoryLink link;
  private final BadNetwork network;
  private boolean hasAnsweredServer;

  /** Packets cross only while the link is open, since both ends go when it is severed. */
  MemoryPath(
      PacketChannel server,
      MemoryLink link,
      BadNetwork network,
      ClientChannel.Owner owner,
      Runnable onSilence) {
    this.server = server;
    this.link = link;
    this.network = network;
    this.client =
        new ClientChannel(new SimulatedLoop(link.simulation), this::sendToServer, owner, onSilence);
  }

  /** Whether datagrams have flowed for the server too, so that it knows the round trip. */
  boolean hasAnsweredServer() {
    return hasAnsweredServer;
  }

  private void sendToServer(byte[] packet, int length) {
    boolean isAnswer = client.isFlowing();
    carry(
        packet,
        length,
        arrived -> {
          hasAnsweredServer |= isAnswer;
          server.receive(arrived);
        });
  }

  @Override
  public void send(byte[] packet, int length) {
    carry(packet, length, client::receive);
  }

  private void carry(byte[] packet, int length, Consumer<ByteBuffer> end) {
    byte[] copy = Arrays.copyOf(packet, length);
    network.carryPacket(
        () -> {
          if (link.isOpen()) {
            end.accept(ByteBuffer.wrap(copy));
          }
        });
  }

  @Override
  public void execute(Runnable task) {
    link.execute(task);
  }

  @Override
  public boolean isWritable() {
    return !link.isCongested();
  }

  @Override
  public void close() {
    client.close();
  }
}
