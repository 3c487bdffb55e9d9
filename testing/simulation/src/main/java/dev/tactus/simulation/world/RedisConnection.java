package dev.tactus.simulation.world;

import dev.tactus.core.timer.Scheduler;
import dev.tactus.simulation.backend.Transport;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;

/**
 * One of a node's connections to Redis. An operation that isn't answered in time fails, and may
 * have run, may never run, or may run long after.
 */
public final class RedisConnection implements Transport {
  /** The default of {@code plugins.redis.timeout}. */
  private static final Duration TIMEOUT = Duration.ofSeconds(2);

  private final NodeProcess process;
  private final EventQueue events;
  private final Wire out;
  private final Wire back;
  private Pipe requests;
  private Pipe replies;

  public RedisConnection(NodeProcess process, Wire out, Wire back) {
    this.process = process;
    this.events = process.events;
    this.out = out;
    this.back = back;
    this.requests = new Pipe(events, null, out.cut::holds);
    this.replies = new Pipe(events, process, back.cut::holds);
    process.onExit(() -> requests.loseTail());
  }

  @Override
  public <T> CompletionStage<T> submit(Supplier<T> operation) {
    CompletableFuture<T> answer = new CompletableFuture<>();
    if (out.refusing.holds() || !process.isAlive()) {
      process.execute(() -> answer.completeExceptionally(new IOException("connection refused")));
      return answer;
    }
    Pipe way = requests;
    Pipe wayBack = replies;
    Scheduler.Alarm timeout =
        process.after(
            TIMEOUT,
            () -> {
              reconnect(way);
              answer.completeExceptionally(new IOException("no answer in time"));
            });
    way.add(
        out.delay(),
        () -> {
          T result = operation.get();
          wayBack.add(
              back.delay(),
              () -> {
                if (wayBack.equals(replies)) {
                  timeout.cancel();
                  answer.complete(result);
                }
              });
        });
    return answer;
  }

  /**
   * What is left on the old connection may still arrive, even after what is sent on the new one.
   */
  private void reconnect(Pipe broken) {
    if (broken.equals(requests)) {
      broken.loseTail();
      requests = new Pipe(events, null, out.cut::holds);
      replies = new Pipe(events, process, back.cut::holds);
    }
  }

  /** It takes no time, since its caller may hold a lock that the rest of the node needs. */
  @Override
  public <T> T call(Supplier<T> operation) throws IOException {
    if (process.unreadableJournal.holds()) {
      throw new IOException("the record has an unknown version");
    }
    if (out.refusing.holds() || out.cut.holds() || !process.isAlive()) {
      throw new IOException("no answer in time");
    }
    T result = operation.get();
    if (back.cut.holds()) {
      throw new IOException("no answer in time");
    }
    return result;
  }

  /**
   * Redis sees a live process as connected. One whose port is refused and whose connections Redis
   * has dropped too can't be told from a dead one, so it would be replaced within its lease.
   */
  @Override
  public boolean isConnected() {
    return process.isAlive();
  }
}
