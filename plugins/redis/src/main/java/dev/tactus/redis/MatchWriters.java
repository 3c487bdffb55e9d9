package dev.tactus.redis;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.tactus.spi.record.Frame;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The writers of the matches that this node has begun or claimed. Safe on any thread. */
final class MatchWriters {
  private final JournalKeys keys;
  private final Pipeline pipeline;
  private final Map<Long, MatchWriter> writers = new ConcurrentHashMap<>();
  private volatile @Nullable String self;

  MatchWriters(JournalKeys keys, Pipeline pipeline) {
    this.keys = keys;
    this.pipeline = pipeline;
  }

  /** Names the owner of the matches that are begun from now on. The others keep their name. */
  void join(String node) {
    self = node;
  }

  /** The name that was last given to {@link #join}. */
  @Nullable String self() {
    return self;
  }

  /**
   * Lets appends go on from {@code end}, after a claim has found that {@code node} owns the match.
   *
   * @param isNew false if the claim changed nothing. A writer at that epoch is then kept, since it
   *     may have a write on its way whose frame numbers a new writer would use again.
   */
  void onClaimed(long gameId, String node, long epoch, MatchWriter.End end, boolean isNew) {
    writers.compute(
        gameId,
        (id, known) ->
            !isNew && known != null && known.writesAs(node, epoch)
                ? known
                : new MatchWriter(keys, pipeline, gameId, node, epoch, end));
  }

  CompletableFuture<Void> append(long gameId, List<Frame> frames) {
    String node = self;
    if (node != null && !frames.isEmpty() && frames.get(0).cmd() == Frame.START) {
      writers.putIfAbsent(
          gameId, new MatchWriter(keys, pipeline, gameId, node, 1, MatchWriter.End.EMPTY));
    }
    return write(gameId, new MatchWriter.Append(List.copyOf(frames)));
  }

  CompletableFuture<Void> write(long gameId, MatchWriter.Write write) {
    MatchWriter writer = writers.get(gameId);
    return writer == null ? failedFuture(unclaimed(gameId)) : writer.write(write);
  }

  /** It needs no writer, so that a finish can be repeated after it has succeeded. */
  CompletableFuture<Void> finish(long gameId, String name) {
    String node = self;
    if (node == null) {
      return failedFuture(unclaimed(gameId));
    }
    MatchWriter writer =
        writers.getOrDefault(
            gameId,
            new MatchWriter(
                keys, pipeline, gameId, node, MatchWriter.UNKNOWN_EPOCH, MatchWriter.End.EMPTY));
    return writer.finish(name).thenRun(() -> writers.remove(gameId, writer));
  }

  MatchWriter require(long gameId) throws IOException {
    MatchWriter writer = writers.get(gameId);
    if (writer == null) {
      throw unclaimed(gameId);
    }
    return writer;
  }

  void release(long gameId) {
    writers.remove(gameId);
  }

  private static IOException unclaimed(long gameId) {
    return MatchWriter.refusal(gameId, "this node has neither begun nor claimed it", false);
  }
}
