package dev.tactus.redis;

import dev.tactus.spi.cluster.NotOwnerException;
import dev.tactus.spi.record.Frame;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * Writes one match under one name and epoch, and remembers how much of it Redis has acknowledged.
 * It is given one write at a time, from any thread.
 */
final class MatchWriter {
  /** With this epoch only the node's name is checked, and the writer can only finish the match. */
  static final long UNKNOWN_EPOCH = 0;

  private static final Script WRITE =
      Script.load("memory.lua", "journal/index.lua", "journal/write.lua");

  /**
   * Where a record ends.
   *
   * @param last the last frame's number, which runs on through all parts
   * @param bytes the size of the running part
   */
  record End(int part, long last, long bytes) {
    static final End EMPTY = new End(0, 0, 0);
  }

  sealed interface Write {}

  record Append(List<Frame> frames) implements Write {}

  record Roll(String name, Frame last, List<Frame> first) implements Write {}

  /** Keeps the frames up to number {@code kept}, which end at {@code bytes}. */
  record Cut(long kept, long bytes, long snapshot, long snapshotAt) implements Write {}

  private final JournalKeys keys;
  private final Pipeline pipeline;
  private final long gameId;
  private final int shard;
  private final String node;
  private final long epoch;
  private volatile End end;
  private volatile @Nullable Write unanswered;

  MatchWriter(JournalKeys keys, Pipeline pipeline, long gameId, String node, long epoch, End end) {
    this.keys = keys;
    this.pipeline = pipeline;
    this.gameId = gameId;
    this.shard = JournalKeys.shardOf(gameId);
    this.node = node;
    this.epoch = epoch;
    this.end = end;
  }

  boolean writesAs(String name, long atEpoch) {
    return node.equals(name) && epoch == atEpoch;
  }

  End end() {
    return end;
  }

  /** Sends the unanswered write again, if there is one, so that {@link #end} is the record's. */
  CompletableFuture<Void> settle() {
    Write earlier = unanswered;
    return earlier == null ? CompletableFuture.completedFuture(null) : send(earlier);
  }

  CompletableFuture<Void> write(Write write) {
    Write earlier = unanswered;
    // A failed write may have taken the next frame numbers, so it is settled before any other.
    return earlier == null || repeats(write, earlier)
        ? send(write)
        : send(earlier).thenCompose(done -> send(write));
  }

  CompletableFuture<Void> finish(String name) {
    return submit(call("finish", keysOfFinish(keys, gameId)).with(name));
  }

  /** The call that finishes a match which is known to be over, and sets its record aside. */
  static ScriptCall finishWhoeverOwns(JournalKeys keys, long gameId) {
    return new ScriptCall(WRITE, keysOfFinish(keys, gameId))
        .with("finish", Long.toUnsignedString(gameId), "", UNKNOWN_EPOCH, 0, damagedName(gameId));
  }

  static String damagedName(long gameId) {
    return "damaged-" + Long.toUnsignedString(gameId);
  }

  private static String[] keysOfFinish(JournalKeys keys, long gameId) {
    int shard = JournalKeys.shardOf(gameId);
    return new String[] {
      keys.match(gameId), keys.running(shard), keys.finished(shard), keys.ownerIndex(shard)
    };
  }

  private static boolean repeats(Write write, Write earlier) {
    if (write instanceof Append now && earlier instanceof Append before) {
      int count = before.frames().size();
      return now.frames().size() >= count && now.frames().subList(0, count).equals(before.frames());
    }
    return write.equals(earlier);
  }

  private CompletableFuture<Void> send(Write write) {
    String match = keys.match(gameId);
    String stream = keys.stream(gameId, end.part());
    ScriptCall call;
    End next;
    if (write instanceof Append append) {
      call =
          end.last() == 0
              ? call(
                  "append",
                  match,
                  stream,
                  keys.running(shard),
                  keys.ownerIndex(shard),
                  keys.fenceMark(shard, node))
              : call("append", match, stream);
      call.withFrames(append.frames());
      next =
          new End(
              end.part(),
              end.last() + append.frames().size(),
              end.bytes() + sizeOf(append.frames()));
    } else if (write instanceof Roll roll) {
      call = call("roll", match, stream, keys.stream(gameId, end.part() + 1), keys.finished(shard));
      call.with(roll.name()).withFrames(List.of(roll.last())).withFrames(roll.first());
      next = new End(end.part() + 1, end.last() + 1 + roll.first().size(), sizeOf(roll.first()));
    } else {
      Cut cut = (Cut) write;
      call =
          call("cut", match, stream)
              .with(cut.kept(), cut.bytes(), cut.snapshot(), cut.snapshotAt());
      next = new End(end.part(), end.last() + 1, cut.bytes());
    }
    unanswered = write;
    return submit(call)
        .thenRun(
            () -> {
              end = next;
              unanswered = null;
            });
  }

  private ScriptCall call(String operation, String... declared) {
    return new ScriptCall(WRITE, declared)
        .with(operation, Long.toUnsignedString(gameId), node, epoch, end.last());
  }

  private CompletableFuture<Void> submit(ScriptCall call) {
    return call.submit(pipeline)
        .thenAccept(
            reply -> {
              if (!reply.text(0).equals("ok")) {
                throw new CompletionException(
                    refusal(gameId, reply.text(1), reply.text(0).equals("lost")));
              }
            });
  }

  static NotOwnerException refusal(long gameId, String cause, boolean isLoss) {
    return new NotOwnerException(
        "Room " + Long.toUnsignedString(gameId) + " can't be written: " + cause, isLoss);
  }

  private static long sizeOf(List<Frame> frames) {
    return frames.stream().mapToLong(Frame::size).sum();
  }
}
