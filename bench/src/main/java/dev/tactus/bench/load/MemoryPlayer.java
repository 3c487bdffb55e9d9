package dev.tactus.bench.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tactus.core.boot.Node;
import dev.tactus.core.net.Link;
import dev.tactus.spi.wire.Codec;
import java.io.IOException;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;

/** A player inside the node's process. All of its path is real, but for the socket. */
final class MemoryPlayer implements Link {
  private final Executor thread;
  private final LongAdder pushes;
  private final Consumer<String> onFailure;
  private final Semaphore replies = new Semaphore(0);
  private final Link.Handler server;

  MemoryPlayer(Node node, Executor thread, LongAdder pushes, Consumer<String> onFailure) {
    this.thread = thread;
    this.pushes = pushes;
    this.onFailure = onFailure;
    Codec json =
        node.plugins().extensions(Codec.class).stream()
            .filter(Codec::isText)
            .findFirst()
            .orElseThrow();
    this.server = node.ingress().accept(this, json, "memory", "127.0.0.1");
  }

  /** Call on the players' thread. */
  void say(byte[] frame) {
    server.onFrame(frame);
  }

  void ask(int type, int action, String data) {
    String request = "{\"type\":%d,\"action\":%d,\"index\":1,\"data\":%s}";
    execute(() -> say(request.formatted(type, action, data).getBytes(UTF_8)));
  }

  void awaitReply() throws IOException, InterruptedException {
    if (!replies.tryAcquire(Wire.PATIENCE_MILLIS, TimeUnit.MILLISECONDS)) {
      throw new IOException("a player's request went unanswered");
    }
  }

  @Override
  public void send(byte[] frame) {
    String head = new String(frame, 0, Math.min(frame.length, 48), UTF_8);
    if (!head.contains("\"code\":")) {
      pushes.increment();
      return;
    }
    if (!head.contains("\"code\":200")) {
      onFailure.accept(new String(frame, UTF_8));
    }
    replies.release();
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
    thread.execute(task);
  }

  @Override
  public void close() {
    execute(server::onClosed);
  }
}
