package dev.tactus.core.failover;

import dev.tactus.core.config.Conf;
import dev.tactus.core.io.PeriodicTask;
import dev.tactus.core.journal.Build;
import dev.tactus.core.journal.Opening;
import dev.tactus.core.link.Mesh;
import dev.tactus.core.link.Nodes;
import dev.tactus.core.recording.Recorders;
import dev.tactus.core.replay.MatchRecord;
import dev.tactus.spi.cluster.SharedJournal;
import dev.tactus.spi.record.DamagedRecordException;
import dev.tactus.spi.record.Frame;
import dev.tactus.spi.record.Frames;
import dev.tactus.spi.record.Journal;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The role {@code record}: makes a file of each finished record in the shared journal, with its
 * builds and assets beside it, and only then deletes it there.
 */
public final class RecordArchiver {
  private static final Logger LOG = LoggerFactory.getLogger("records");
  private static final Duration INTERVAL = Duration.ofMillis(500);
  private static final int PARTS_A_RUN = 100;
  private static final int FAILURES_A_RUN = 20;
  private static final int WRITE_BYTES = 1 << 20;

  private final Mesh mesh;
  private final SharedJournal journal;
  private final Recorders recorders;
  private final Consumer<Build> fetchBuild;
  private final PeriodicTask task;

  /**
   * Whether a run, or the process, may have ended between making a file and deleting its source.
   */
  private boolean mayRepeat = true;

  /** {@code fetchBuild} blocks, and throws if the directory can't be reached. */
  public RecordArchiver(
      Mesh mesh,
      SharedJournal journal,
      Recorders recorders,
      Executor disk,
      Consumer<Build> fetchBuild) {
    this.mesh = mesh;
    this.journal = journal;
    this.recorders = recorders;
    this.fetchBuild = fetchBuild;
    this.task = new PeriodicTask("make files of finished records", mesh.clock, disk, this::run);
  }

  public void start() {
    if (recorders.files().isPresent()) {
      task.start();
    } else {
      LOG.warn("No plugin keeps records in files, so finished ones stay in the journal");
    }
  }

  public CompletionStage<Void> catchUp() {
    return task.runSoon();
  }

  private Duration run() throws IOException {
    Journal files = recorders.files().orElseThrow();
    List<Integer> archivers = mesh.nodes.withRole(Conf.Role.RECORD);
    List<SharedJournal.Part> parts =
        journal.finished(PARTS_A_RUN * archivers.size()).stream()
            .filter(part -> Nodes.pick(archivers, part.gameId()) == mesh.self)
            .toList();
    boolean checks = mayRepeat;
    mayRepeat = true;
    // A record that can't be copied holds up only the later parts of its own match.
    Map<Long, Exception> stuck = new LinkedHashMap<>();
    for (SharedJournal.Part part : parts) {
      try {
        if (!stuck.containsKey(part.gameId()) && stuck.size() < FAILURES_A_RUN) {
          copy(part, files, checks);
          journal.remove(part);
        }
      } catch (IOException | RuntimeException failure) {
        stuck.put(part.gameId(), failure);
      }
    }
    if (!stuck.isEmpty()) {
      throw new IOException("the records of these rooms stay in the journal: " + stuck);
    }
    mayRepeat = checks && !parts.isEmpty();
    return parts.isEmpty() ? INTERVAL : Duration.ZERO;
  }

  private void copy(SharedJournal.Part part, Journal files, boolean checks) throws IOException {
    long id = part.gameId();
    try (Frames frames = journal.readPart(part)) {
      Frame first = frames.next();
      if (first == null) {
        return;
      }
      MatchRecord.openingOf(first).map(Opening::getBuild).ifPresent(fetchBuild);
      boolean isBegun = checks && files.unfinished().contains(id);
      if (checks && !isBegun && beginsWith(files, id, first)) {
        return;
      }
      if (isBegun && beginsWith(files, id, first)) {
        files.resume(id, first.size());
      } else {
        if (isBegun) {
          files.setAside(id);
        }
        files.append(id, List.of(first), false).toCompletableFuture().join();
      }
      copyRest(frames, id, files);
      files.finish(id, part.name()).toCompletableFuture().join();
    }
  }

  private static boolean beginsWith(Journal files, long id, Frame first) throws IOException {
    try (Frames kept = files.read(id)) {
      return first.equals(kept.next());
    } catch (NoSuchFileException | DamagedRecordException absent) {
      return false;
    }
  }

  private static void copyRest(Frames frames, long id, Journal files) throws IOException {
    for (Frame frame = frames.next(); frame != null; ) {
      List<Frame> batch = new ArrayList<>();
      for (long end = frames.position() + WRITE_BYTES;
          frame != null && frames.position() < end;
          frame = frames.next()) {
        batch.add(frame);
      }
      files.append(id, batch, false).toCompletableFuture().join();
    }
  }

  public void stop() {
    task.stop();
  }
}
