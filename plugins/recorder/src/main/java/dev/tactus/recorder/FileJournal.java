package dev.tactus.recorder;

import dev.tactus.spi.record.Frame;
import dev.tactus.spi.record.Frames;
import dev.tactus.spi.record.RecordFile;
import dev.tactus.spi.record.Recorder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** The node's own records, as recovery, replays and the cleanup of builds use them. */
final class FileJournal {
  private final RecordFolder folder;
  private final FinishedIndex index;
  private final OpenRecords records;
  private final Rolls rolls;
  private final JournalWriter writer;

  /** Creates the folder, and finishes or undoes any rolls that a crash interrupted. */
  FileJournal(
      RecordFolder folder,
      FinishedIndex index,
      int maxOpenFiles,
      Recorder.Setup setup,
      ThrottledLog trouble)
      throws IOException {
    this.folder = folder;
    this.index = index;
    this.records = new OpenRecords(folder, maxOpenFiles, trouble);
    this.rolls = new Rolls(folder, records);
    this.writer = new JournalWriter(folder, records, rolls, index, setup, trouble);
    try {
      folder.create();
      rolls.repair();
    } catch (IOException failure) {
      throw new IOException("Can't keep records in " + folder.root() + ": " + failure, failure);
    }
  }

  JournalWriter writer() {
    return writer;
  }

  List<Long> unfinished() throws IOException {
    return folder.runningIds();
  }

  Frames read(long gameId) throws IOException {
    records.release(gameId);
    try {
      return new RecordFile(folder.running(gameId));
    } catch (NoSuchFileException notRunning) {
      String match = "match " + Long.toUnsignedString(gameId);
      return new RecordFile(
          index
              .find(gameId)
              .orElseThrow(
                  () ->
                      new NoSuchFileException(
                          folder.root().toString(), null, "no record of " + match)));
    }
  }

  void resume(long gameId, long position) throws IOException {
    records.release(gameId);
    Path file = folder.running(gameId);
    long length = Files.size(file);
    if (position > length) {
      throw new IOException(file + " has " + length + " bytes, so it can't go on from " + position);
    }
    if (position < length) {
      records.cut(gameId, position);
      // Without this sync, a power cut could bring the torn tail back among the new frames.
      folder.sync(file);
    }
  }

  Path setAside(long gameId) throws IOException {
    records.release(gameId);
    return folder.setAside(gameId);
  }

  List<Path> finished() throws IOException {
    return folder.finished();
  }

  /** Waits until no roll and no append is half done. */
  FolderCopy cut(Runnable meanwhile) throws IOException {
    synchronized (rolls) {
      synchronized (records) {
        meanwhile.run();
        return new FolderCopy(folder);
      }
    }
  }

  /**
   * Lists the records of each state only after reading those of the state before, so a record that
   * changes state meanwhile isn't missed.
   */
  void forEachStart(Consumer<Frame> action) throws IOException {
    forEachStart(rolls.pending(), action);
    forEachStart(folder.runningIds().stream().map(folder::running).toList(), action);
    forEachStart(folder.finished(), action);
    forEachStart(folder.damaged(), action);
  }

  private static void forEachStart(List<Path> files, Consumer<Frame> action) throws IOException {
    for (Path file : files) {
      FinishedIndex.firstFrame(file).ifPresent(action);
    }
  }
}
