package dev.tactus.simulation.backend;

import dev.tactus.spi.cluster.NotOwnerException;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Writes one match under one name and epoch, and remembers how much of it has been acknowledged. It
 * is given one write at a time.
 */
final class MatchWriter {
  private final Connection connection;
  private final JournalData data;
  private final long gameId;
  private final String node;
  private final long epoch;
  private RecordEnd end;
  private @Nullable MatchWrite unanswered;

  MatchWriter(
      Connection connection,
      JournalData data,
      long gameId,
      String node,
      long epoch,
      RecordEnd end) {
    this.connection = connection;
    this.data = data;
    this.gameId = gameId;
    this.node = node;
    this.epoch = epoch;
    this.end = end;
  }

  static NotOwnerException refusal(long gameId, String cause) {
    return new NotOwnerException(
        "Room " + Long.toUnsignedString(gameId) + " can't be written: " + cause, false);
  }

  boolean writesAs(String name, long atEpoch) {
    return node.equals(name) && epoch == atEpoch;
  }

  RecordEnd end() {
    return end;
  }

  CompletionStage<Void> write(MatchWrite write) {
    MatchWrite earlier = unanswered;
    // A failed write may have taken the next frame numbers, so it is settled before any other.
    return earlier == null || repeats(write, earlier)
        ? send(write)
        : send(earlier).thenCompose(done -> send(write));
  }

  private static boolean repeats(MatchWrite write, MatchWrite earlier) {
    if (write instanceof MatchWrite.Append now && earlier instanceof MatchWrite.Append before) {
      int count = before.frames().size();
      return now.frames().size() >= count && now.frames().subList(0, count).equals(before.frames());
    }
    return write.equals(earlier);
  }

  private CompletionStage<Void> send(MatchWrite write) {
    RecordEnd next = end.after(write);
    return unlessRefused(connection.submit(begin(write))).thenRun(() -> acknowledge(next));
  }

  /** Sends the unanswered write again, if there is one, so that {@link #end} is the record's. */
  void settle() throws IOException {
    MatchWrite earlier = unanswered;
    if (earlier != null) {
      writeBlocking(earlier);
    }
  }

  /** No other write may be unanswered. */
  void writeBlocking(MatchWrite write) throws IOException {
    RecordEnd next = end.after(write);
    check(connection.call(begin(write)));
    acknowledge(next);
  }

  /** Notes the write as unanswered, and gives the operation that makes it. */
  private Supplier<Optional<String>> begin(MatchWrite write) {
    long acknowledged = end.last();
    unanswered = write;
    return () -> data.write(gameId, node, epoch, acknowledged, write);
  }

  private void acknowledge(RecordEnd next) {
    end = next;
    unanswered = null;
  }

  CompletionStage<Void> finish(String name) {
    return unlessRefused(connection.submit(() -> data.finish(gameId, node, epoch, name)));
  }

  void finishBlocking(String name) throws IOException {
    check(connection.call(() -> data.finish(gameId, node, epoch, name)));
  }

  private CompletionStage<Void> unlessRefused(CompletionStage<Optional<String>> answer) {
    return answer.thenAccept(
        cause -> {
          if (cause.isPresent()) {
            throw new CompletionException(refusal(gameId, cause.get()));
          }
        });
  }

  private void check(Optional<String> cause) throws NotOwnerException {
    if (cause.isPresent()) {
      throw refusal(gameId, cause.get());
    }
  }
}
