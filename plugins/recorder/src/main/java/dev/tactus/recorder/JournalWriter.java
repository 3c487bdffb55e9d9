package dev.tactus.recorder;

import dev.tactus.spi.record.Frame;
import dev.tactus.spi.record.Recorder;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;

/**
 * Runs the journal's writes in two queues. All go through the writer, which keeps their order.
 * Those that must wait for the disk then go to the syncer, so that they don't delay plain appends.
 */
final class JournalWriter {
  /**
   * A file system commits the syncs that wait at one time together, so a batch makes several at
   * once.
   */
  private static final int SYNCS_AT_ONCE = 8;

  private abstract static class Operation {
    final long gameId;
    final CompletableFuture<Void> outcome = new CompletableFuture<>();

    Operation(long gameId) {
      this.gameId = gameId;
    }

    /** The work for the writer's queue. Returns whether the syncer has work too. */
    boolean write() throws IOException {
      return true;
    }

    /** The work for the syncer's queue. The folder is then synced once for the whole batch. */
    abstract void sync() throws IOException;

    /** Undoes {@link #write}, if that was done. */
    void undo() {}
  }

  private final RecordFolder folder;
  private final OpenRecords records;
  private final Rolls rolls;
  private final FinishedIndex index;
  private final ThrottledLog trouble;
  private final Flusher flusher;
  private final Executor blocking;
  private final BatchQueue<Operation> writer;
  private final BatchQueue<Operation> syncer;

  JournalWriter(
      RecordFolder folder,
      OpenRecords records,
      Rolls rolls,
      FinishedIndex index,
      Recorder.Setup setup,
      ThrottledLog trouble) {
    this.folder = folder;
    this.records = records;
    this.rolls = rolls;
    this.index = index;
    this.trouble = trouble;
    this.blocking = setup.blocking();
    this.flusher = new Flusher(folder, setup, trouble);
    this.writer = new BatchQueue<>(setup.blocking(), this::write);
    this.syncer = new BatchQueue<>(setup.blocking(), this::sync);
  }

  CompletionStage<Void> append(long gameId, List<Frame> frames, boolean sync) {
    return submit(new Append(gameId, List.copyOf(frames), sync && folder.syncs()));
  }

  CompletionStage<Void> finish(long gameId, String name) {
    return submit(
        new Operation(gameId) {
          @Override
          void sync() throws IOException {
            records.release(gameId);
            // If only the folder's sync failed last time, the record has already been renamed.
            if (!index.knows(gameId) || !Files.notExists(folder.running(gameId))) {
              index.add(gameId, folder.finish(gameId, name));
            }
          }
        });
  }

  CompletionStage<Void> roll(long gameId, String name, Frame last, List<Frame> first) {
    List<Frame> beginning = List.copyOf(first);
    return submit(
        new Operation(gameId) {
          @Override
          void sync() throws IOException {
            index.add(gameId, rolls.roll(gameId, name, last, beginning));
            // It can't be undone now, and is safe whether or not the folder's sync works.
            outcome.complete(null);
          }
        });
  }

  void close() {
    List<Operation> dropped = new ArrayList<>(writer.close());
    for (Operation written : syncer.close()) {
      written.undo();
      dropped.add(written);
    }
    records.close();
    flusher.flush();
    IOException closed = new IOException("the recorder is closed");
    dropped.forEach(operation -> operation.outcome.completeExceptionally(closed));
  }

  private CompletionStage<Void> submit(Operation operation) {
    try {
      writer.add(operation);
    } catch (IOException refusal) {
      fail(operation, refusal);
    }
    return operation.outcome;
  }

  private void write(List<Operation> batch) {
    for (Operation operation : batch) {
      try {
        if (operation.write()) {
          syncer.add(operation);
        } else {
          operation.outcome.complete(null);
        }
      } catch (IOException | RuntimeException failure) {
        fail(operation, failure);
      }
    }
  }

  private void sync(List<Operation> batch) {
    // The node may give a listener several operations of one match, which must keep their order.
    Map<Long, List<Operation>> byMatch =
        batch.stream()
            .collect(
                Collectors.groupingBy(
                    operation -> operation.gameId, LinkedHashMap::new, Collectors.toList()));
    Parallel.forEach(
        byMatch.values(),
        SYNCS_AT_ONCE,
        blocking,
        operations -> operations.forEach(this::syncFile));
    try {
      folder.sync();
      batch.forEach(operation -> operation.outcome.complete(null));
    } catch (IOException failure) {
      batch.forEach(operation -> fail(operation, failure));
    }
  }

  private void syncFile(Operation operation) {
    try {
      operation.sync();
    } catch (IOException | RuntimeException failure) {
      fail(operation, failure);
    }
  }

  private void fail(Operation operation, Exception cause) {
    if (!operation.outcome.isDone()) {
      operation.undo();
      trouble.report("Can't write " + folder.running(operation.gameId) + ": " + cause);
      operation.outcome.completeExceptionally(cause);
    }
  }

  private final class Append extends Operation {
    private static final long UNWRITTEN = -1;

    private final List<Frame> frames;
    private final boolean isDurable;
    private long lengthBefore = UNWRITTEN;

    Append(long gameId, List<Frame> frames, boolean isDurable) {
      super(gameId);
      this.frames = frames;
      this.isDurable = isDurable;
    }

    @Override
    boolean write() throws IOException {
      lengthBefore = records.append(gameId, frames, isFirst());
      if (!isDurable) {
        flusher.written(gameId);
      }
      return isDurable;
    }

    @Override
    void sync() throws IOException {
      folder.sync(folder.running(gameId));
    }

    @Override
    void undo() {
      if (lengthBefore != UNWRITTEN) {
        records.takeBack(gameId, lengthBefore, isFirst());
      }
    }

    private boolean isFirst() {
      return !frames.isEmpty() && frames.get(0).cmd() == Frame.START;
    }
  }
}
