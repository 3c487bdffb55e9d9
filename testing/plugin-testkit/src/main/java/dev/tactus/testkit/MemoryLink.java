package dev.tactus.testkit;

import static java.util.Objects.requireNonNull;

import dev.tactus.core.net.Link;
import dev.tactus.core.service.Simulation;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A connection with no socket, whose thread is the simulation. */
final class MemoryLink implements Link {
  final Simulation simulation;
  private final Consumer<byte[]> toClient;
  private @Nullable Handler handler;
  private boolean open = true;
  boolean congested;

  MemoryLink(Simulation simulation, Consumer<byte[]> toClient) {
    this.simulation = simulation;
    this.toClient = toClient;
  }

  void attach(Handler server) {
    handler = server;
  }

  void fromClient(byte[] frame) {
    execute(
        () -> {
          if (open) {
            requireNonNull(handler).onFrame(frame);
          }
        });
  }

  /** The server's process has died. */
  void sever() {
    open = false;
  }

  boolean isOpen() {
    return open;
  }

  @Override
  public void send(byte[] frame) {
    if (open) {
      toClient.accept(frame);
    }
  }

  @Override
  public int maxFrameBytes() {
    return Integer.MAX_VALUE;
  }

  @Override
  public boolean isCongested() {
    return congested;
  }

  @Override
  public void setReading(boolean reading) {}

  @Override
  public void execute(Runnable task) {
    simulation.execute(task);
  }

  @Override
  public void close() {
    execute(
        () -> {
          if (open) {
            open = false;
            requireNonNull(handler).onClosed();
          }
        });
  }
}
