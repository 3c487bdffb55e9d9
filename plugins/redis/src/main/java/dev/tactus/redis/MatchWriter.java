package dev.tactus.redis;

import dev.tactus.spi.cluster.NotOwnerException;
import dev.tactus.spi.record.Frame;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * This node's hold on one match at one epoch, and how much of it Redis has acknowledged. It has one
 * write in hand at a time, from any thread.
 */
final class MatchWriter {
  private static final Script WRITE = Script.load("journal/write.lua");

  /** What all of this node's writers share. */
  record Owner(String node, JournalKeys keys, Pipeline pipeline) {}

  /** {@code last} is a frame number, which runs on through all parts; {@code bytes}, the part's. */
  record End(int part, long last, long bytes) {}

  sealed interface Write {}

  record Append(List<Frame> frames) implements Write {}

  record Roll(String name, Frame last, List<Frame> first) implements Write {}

  /** Keeps the frames up to number {@code kept}, which end at {@code bytes}. */
  record Cut(long kept, long bytes, long snapshot, long snapshotAt) implements Write {}

  private final Owner owner;
  private final long gameId;
  private final long epoch;
  private volatile End end;
  private volatile @Nullable Write unanswered;

  MatchWriter(Owner owner, long gameId, long epoch, End end) {
    this.owner = owner;
    this.gameId = gameId;
    this.epoch = epoch;
    this.end = end;
  }

  /** For a match that this node may own, at an epoch that it has forgotten. It can only finish. */
  static MatchWriter forgotten(Owner owner, long gameId) {
    return new MatchWriter(owner, gameId, 0, new End(0, 0, 0));
  }

  long epoch() {
    return epoch;
  }

  End end() {
    return end;
  }

  CompletableFuture<Void> write(Write write) {
    Write earlier = unanswered;
    // A write that failed may have been made, and then holds the numbers that this one would take.
    return earlier == null || repeats(write, earlier)
        ? send(write)
        : send(earlier).thenCompose(done -> send(write));
  }

  CompletableFuture<Void> finish(String name) {
    JournalKeys keys = owner.keys();
    int shard = JournalKeys.shardOf(gameId);
    return submit(
        call("finish", keys.match(gameId), keys.running(shard), keys.finished(shard)).with(name));
  }

  private static boolean repeats(Write write, Write earlier) {
    if (write instanceof Append now && earlier instanceof Append before) {
      int count = before.frames().size();
      return now.frames().size() >= count && now.frames().subList(0, count).equals(before.frames());
    }
    return write.equals(earlier);
  }

  private CompletableFuture<Void> send(Write write) {
    JournalKeys keys = owner.keys();
    int shard = JournalKeys.shardOf(gameId);
    String match = keys.match(gameId);
    String stream = keys.stream(gameId, end.part());
    ScriptCall call;
    End next;
    if (write instanceof Append append) {
      call =
          end.last() == 0
              ? call("append", match, stream, keys.running(shard))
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

  private ScriptCall call(String operation, String... keys) {
    return new ScriptCall(WRITE, keys)
        .with(operation, Long.toUnsignedString(gameId), owner.node(), epoch, end.last());
  }

  private CompletableFuture<Void> submit(ScriptCall call) {
    return call.submit(owner.pipeline())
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
