package dev.tactus.recorder;

import dev.tactus.spi.record.DamagedRecordException;
import dev.tactus.spi.record.Frame;
import dev.tactus.spi.record.Frames;
import dev.tactus.spi.record.RecordFile;
import dev.tactus.spi.record.Recorder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.event.Level;

/** Other programs' records, written on the thread of the connection that brings them. */
final class ExternalRecords {
  /**
   * Beyond this many games, the one that has been silent longest is forgotten. Its file stays, but
   * its name is lost.
   */
  private static final int MAX_GAMES = 65_536;

  private static final class Game {
    String name = "";
    boolean hasWholeFile;
  }

  private final RecordFolder folder;
  private final OpenRecords records;
  private final Flusher flusher;
  private final ThrottledLog warnings;
  private final Map<Long, Game> games = new LinkedHashMap<>(16, 0.75f, true);

  ExternalRecords(RecordFolder folder, int maxOpenFiles, Recorder.Setup setup, Logger log) {
    ThrottledLog trouble = new ThrottledLog(log, Level.ERROR, setup.clock());
    this.folder = folder;
    this.records = new OpenRecords(folder, maxOpenFiles, trouble);
    this.flusher = new Flusher(folder, setup, trouble);
    this.warnings = new ThrottledLog(log, Level.WARN, setup.clock());
  }

  /** Writers give the name with a game's first message, its last, or all of them. */
  synchronized void name(long gameId, String name) {
    game(gameId).name = RecordNames.safe(name);
  }

  synchronized void append(long gameId, Frame frame) throws IOException {
    Game game = game(gameId);
    boolean isNew = !game.hasWholeFile && !repair(gameId);
    // After a failure, the retry looks at the file afresh.
    game.hasWholeFile = false;
    records.append(gameId, List.of(frame), isNew);
    game.hasWholeFile = true;
    flusher.written(gameId);
  }

  synchronized void finish(long gameId) throws IOException {
    Game game = game(gameId);
    boolean hasFile = game.hasWholeFile || repair(gameId);
    game.hasWholeFile = false;
    if (hasFile) {
      records.release(gameId);
      folder.finish(gameId, game.name);
    } else {
      warnings.report("Game " + Long.toUnsignedString(gameId) + " was finished, but has no record");
    }
    games.remove(gameId);
    // Nobody is waiting for the rename, so it can reach the disk with the next flush.
    flusher.written(gameId);
  }

  void close() {
    records.close();
    flusher.flush();
  }

  private Game game(long gameId) {
    Game game = games.computeIfAbsent(gameId, id -> new Game());
    if (games.size() > MAX_GAMES) {
      games.remove(games.keySet().iterator().next());
    }
    return game;
  }

  /**
   * Repairs a file from before a restart so that frames can be appended. Returns whether there is
   * such a file.
   */
  private boolean repair(long gameId) throws IOException {
    records.release(gameId);
    folder.create();
    Path file = folder.running(gameId);
    if (Files.notExists(file)) {
      return false;
    }
    long whole = 0;
    try (Frames frames = new RecordFile(file)) {
      while (frames.next() != null) {
        whole = frames.position();
      }
      return true;
    } catch (DamagedRecordException damage) {
      if (!damage.isTornTail()) {
        Path kept = folder.setAside(gameId);
        warnings.report("Moved " + file + " to " + kept + ": " + damage.getMessage());
        return false;
      }
      records.cut(gameId, whole);
      warnings.report("Cut a torn tail off " + file + ": " + damage.getMessage());
      return true;
    }
  }
}
