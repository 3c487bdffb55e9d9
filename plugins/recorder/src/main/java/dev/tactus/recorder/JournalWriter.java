package dev.tactus.recorder;

import dev.tactus.spi.record.Frame;
import dev.tactus.spi.record.Recorder;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * Runs the journal's writes in two lanes. Every one passes the writer, which keeps their order.
 * Those that wait for the disk go on to the syncer, so that they delay no plain append.
 */
final class JournalWriter {
  private abstract static class Operation {
    final long gameId;
    final CompletableFuture<Void> outcome = new CompletableFuture<>();

    Operation(long gameId) {
      this.gameId = gameId;
    }

    /** The writer's part. Returns whether the syncer has one. */
    boolean write() throws IOException {
      return true;
    }

    /** The syncer's part, after which it syncs the folder once for the whole batch. */
    abstract void sync() throws IOException;

    /** Takes back the writer's part, if that was done. */
    void undo() {}
  }

  private final RecordFolder folder;
  private final OpenRecords records;
  private final Rolls rolls;
  private final FinishedIndex index;
  private final ThrottledLog trouble;
  private final Flusher flusher;
  private final Lane<Operation> writer;
  private final Lane<Operation> syncer;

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
    this.flusher = new Flusher(folder, setup, trouble);
    this.writer = new Lane<>(setup.blocking(), this::write);
    this.syncer = new Lane<>(setup.blocking(), this::sync);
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
            // A retry finds the record renamed, if it was the folder's sync that failed.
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
    for (Operation operation : batch) {
      try {
        operation.sync();
      } catch (IOException | RuntimeException failure) {
        fail(operation, failure);
      }
    }
    try {
      folder.sync();
      batch.forEach(operation -> operation.outcome.complete(null));
    } catch (IOException failure) {
      batch.forEach(operation -> fail(operation, failure));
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
