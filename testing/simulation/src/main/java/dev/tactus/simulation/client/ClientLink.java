package dev.tactus.simulation.client;

import static java.util.Objects.requireNonNull;

import dev.tactus.core.boot.Node;
import dev.tactus.core.net.Link;
import dev.tactus.simulation.cluster.Host;
import dev.tactus.simulation.world.EventQueue;
import dev.tactus.simulation.world.Pipe;
import dev.tactus.spi.wire.Codec;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A client's connection to a gate. What is on its way when it breaks may be lost. */
final class ClientLink implements Link {
  private static final long LONGEST_DELAY = 10 * EventQueue.MILLIS;

  final Host gate;

  private final EventQueue events;
  private final Consumer<byte[]> onFrame;
  private final Runnable onClosed;
  private final Pipe up;
  private final Pipe down;
  private final Pipe thread;
  private @Nullable Handler handler;
  private boolean isOpenAtGate = true;
  private boolean isOpenAtClient = true;

  ClientLink(Host gate, EventQueue events, Consumer<byte[]> onFrame, Runnable onClosed) {
    this.gate = gate;
    this.events = events;
    this.onFrame = onFrame;
    this.onClosed = onClosed;
    this.up = new Pipe(events, gate.process(), () -> false);
    this.down = new Pipe(events, null, () -> false);
    this.thread = new Pipe(events, gate.process(), () -> false);
    Node node = gate.node().orElse(null);
    if (node == null) {
      closeAtGate();
      return;
    }
    gate.process()
        .onExit(
            () -> {
              down.loseTail();
              closeAtGate();
            });
    up.add(
        delay(),
        () -> {
          if (node.ingress().isAdmitting() && !node.ingress().isStopping()) {
            handler =
                node.ingress()
                    .accept(
                        this,
                        node.plugins().extensions(Codec.class).get(0),
                        "simulated",
                        "127.0.0.1");
          } else {
            closeAtGate();
          }
        });
  }

  private long delay() {
    return events.random.nextLong(LONGEST_DELAY);
  }

  void sendToGate(byte[] frame) {
    up.add(
        delay(),
        () -> {
          if (isOpenAtGate) {
            requireNonNull(handler).onFrame(frame);
          }
        });
  }

  /** The client lets go of the connection, and hears no more of it. */
  void abandon() {
    isOpenAtClient = false;
    up.loseTail();
    up.add(delay(), this::close);
  }

  void goDeaf() {
    isOpenAtClient = false;
  }

  private void closeAtGate() {
    isOpenAtGate = false;
    toClient(onClosed);
  }

  private void toClient(Runnable task) {
    down.add(
        delay(),
        () -> {
          if (isOpenAtClient) {
            task.run();
          }
        });
  }

  @Override
  public void send(byte[] frame) {
    if (isOpenAtGate) {
      events.trace(Arrays.hashCode(frame));
      toClient(() -> onFrame.accept(frame));
    }
  }

  @Override
  public int maxFrameBytes() {
    return Integer.MAX_VALUE;
  }

  @Override
  public boolean isCongested() {
    return false;
  }

  @Override
  public void setReading(boolean reading) {}

  @Override
  public void execute(Runnable task) {
    thread.add(0, task);
  }

  @Override
  public void close() {
    execute(
        () -> {
          if (isOpenAtGate) {
            closeAtGate();
            Optional.ofNullable(handler).ifPresent(Handler::onClosed);
          }
        });
  }
}
