package dev.tactus.simulation.backend;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.tactus.spi.cluster.ClusterDirectory;
import dev.tactus.spi.cluster.NotOwnerException;
import dev.tactus.spi.cluster.OwnerTable;
import dev.tactus.spi.cluster.SharedJournal;
import dev.tactus.spi.record.Frame;
import dev.tactus.spi.record.Frames;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One node's client of the journal. */
record MemoryJournal(
    Connection connection,
    JournalData data,
    MatchWriters writers,
    OwnerTable ownerTable,
    ClusterDirectory directory)
    implements SharedJournal {
  @Override
  public String name() {
    return "memory";
  }

  @Override
  public void join(String node) {
    writers.join(node);
  }

  @Override
  public CompletionStage<Void> append(long gameId, List<Frame> frames, boolean sync) {
    if (!frames.isEmpty() && frames.get(0).cmd() == Frame.START) {
      writers.onStart(gameId);
    }
    return write(gameId, new MatchWrite.Append(List.copyOf(frames)));
  }

  @Override
  public CompletionStage<Void> roll(long gameId, String name, Frame last, List<Frame> first) {
    return write(gameId, new MatchWrite.Roll(name, last, List.copyOf(first)));
  }

  private CompletionStage<Void> write(long gameId, MatchWrite write) {
    try {
      return writers.require(gameId).write(write);
    } catch (NotOwnerException unclaimed) {
      return failedFuture(unclaimed);
    }
  }

  @Override
  public CompletionStage<Void> finish(long gameId, String name) {
    try {
      MatchWriter writer = writers.toFinish(gameId);
      return writer.finish(name).thenRun(() -> writers.onFinished(gameId, writer));
    } catch (NotOwnerException unclaimed) {
      return failedFuture(unclaimed);
    }
  }

  @Override
  public String setAside(long gameId) throws IOException {
    String name = "damaged-" + Long.toUnsignedString(gameId);
    MatchWriter writer = writers.toFinish(gameId);
    writer.finishBlocking(name);
    writers.onFinished(gameId, writer);
    return name;
  }

  @Override
  public void resume(long gameId, long position) throws IOException {
    MatchWriter writer = writers.require(gameId);
    int part = writer.end().part();
    writer.settle();
    if (writer.end().part() != part) {
      throw new IOException("Room " + Long.toUnsignedString(gameId) + " has rolled; read it again");
    }
    if (position != writer.end().bytes()) {
      writer.writeBlocking(cutAt(gameId, position));
    }
  }

  private MatchWrite.Cut cutAt(long gameId, long position) throws IOException {
    Frames frames = read(gameId);
    int kept = 0;
    while (frames.position() < position && frames.next() != null) {
      kept++;
    }
    if (frames.position() != position) {
      throw new IOException(
          "No frame of room " + Long.toUnsignedString(gameId) + " ends at byte " + position);
    }
    return new MatchWrite.Cut(kept, position);
  }

  @Override
  public void release(long gameId) {
    writers.release(gameId);
  }

  @Override
  public List<Long> unfinished() throws IOException {
    return connection.call(data::unfinished);
  }

  @Override
  public List<Part> finished(int limit) throws IOException {
    return connection.call(() -> data.finished(limit));
  }

  @Override
  public Frames read(long gameId) throws IOException {
    return find(gameId, () -> data.latest(gameId, false));
  }

  @Override
  public Frames readLatest(long gameId) throws IOException {
    return find(gameId, () -> data.latest(gameId, true));
  }

  @Override
  public Frames readPart(Part part) throws IOException {
    return find(part.gameId(), () -> data.part(part));
  }

  private Frames find(long gameId, Supplier<Optional<Frames>> operation) throws IOException {
    return connection
        .call(operation)
        .orElseThrow(() -> new NoSuchFileException(Long.toUnsignedString(gameId)));
  }

  @Override
  public void remove(Part part) throws IOException {
    connection.runBlocking(() -> data.remove(part));
  }

  @Override
  public void forEachStart(Consumer<Frame> action) throws IOException {
    connection.call(data::starts).forEach(action);
  }

  @Override
  public void close() {
    connection.close();
  }
}
