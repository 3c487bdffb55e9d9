package dev.tactus.simulation.world;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import dev.tactus.core.link.NodeChannel;
import dev.tactus.core.packet.Packet;
import dev.tactus.core.timer.Scheduler;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One end of a connection between two nodes. Like TCP, it keeps order, and loses only a tail. */
final class MemoryChannel implements NodeChannel {
  private final Network network;
  private final NodeProcess process;
  private final EventQueue events;
  private final Wire inWire;
  private final Pipe inbound;
  private final Pipe thread;
  private @Nullable MemoryChannel peer;
  private @Nullable Listener listener;
  private Scheduler.Alarm probation = Scheduler.Alarm.NONE;
  private boolean isClosed;

  MemoryChannel(Network network, NodeProcess process, Wire inWire) {
    this.network = network;
    this.process = process;
    this.events = process.events;
    this.inWire = inWire;
    this.inbound = new Pipe(events, null, inWire.cut::holds);
    this.thread = new Pipe(events, process, () -> false);
  }

  void open(MemoryChannel other, Function<NodeChannel, Listener> greeter) {
    peer = other;
    network.channelsOf(process.id).add(this);
    thread.add(
        0,
        () -> {
          probation = process.after(Network.PATIENCE, this::close);
          listener = greeter.apply(this);
        });
  }

  private MemoryChannel peer() {
    return requireNonNull(peer);
  }

  int remoteHost() {
    return peer().process.id;
  }

  @Override
  public ByteString binding() {
    return ByteString.EMPTY;
  }

  @Override
  public void trust() {}

  @Override
  public void accept(Listener successor) {
    probation.cancel();
    listener = successor;
  }

  @Override
  public String remoteAddress() {
    return "host-" + remoteHost();
  }

  @Override
  public boolean isCongested() {
    return peer().inWire.congested.holds();
  }

  @Override
  public void send(Packet message) {
    if (!isClosed) {
      ByteString frame = message.toByteString();
      events.trace(frame.hashCode());
      network.traffic.add(
          message.getMethod().isEmpty() ? "answer" : message.getMethod(),
          1,
          Integer.BYTES + frame.size());
      peer().arrive(() -> peer().receive(message, frame));
    }
  }

  private void arrive(Runnable task) {
    inbound.add(inWire.delay(), () -> thread.pass(task));
  }

  private void receive(Packet message, ByteString frame) {
    if (isClosed) {
      return;
    }
    if (!message.getMethod().equals("beat") && !message.getMethod().equals("ack")) {
      events.log(
          () ->
              "link %d>%d %s #%d %s"
                  .formatted(
                      remoteHost(),
                      process.id,
                      message.getMethod(),
                      message.getId(),
                      textOf(message)));
    }
    try {
      requireNonNull(listener).onFrame(frame);
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }

  private static String textOf(Packet message) {
    return message.hasFault()
        ? message.getFault().getReason()
        : message.getBody().toString(StandardCharsets.ISO_8859_1).replaceAll("[^ -~]+", " ");
  }

  @Override
  public void close() {
    end("", false);
  }

  @Override
  public void abort(String why) {
    end(why, true);
  }

  void reset() {
    abort("connection reset");
    peer().abort("connection reset");
  }

  private void end(String cause, boolean losesUnsent) {
    if (isClosed) {
      return;
    }
    isClosed = true;
    network.channelsOf(process.id).remove(this);
    if (losesUnsent) {
      peer().inbound.loseTail();
    }
    peer().arrive(peer()::close);
    thread.add(0, () -> requireNonNull(listener).onClosed(cause));
  }
}
