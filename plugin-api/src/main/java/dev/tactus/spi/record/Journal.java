package dev.tactus.spi.record;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/**
 * A recorder that matches can be recovered from. A room's outputs wait for its stages, and it is
 * given one operation of each match at a time. The methods that return no stage are called on
 * threads that may block.
 */
public interface Journal extends Recorder {
  /**
   * Keeps a match's record so far, with {@code last} added, as a finished one under {@code name},
   * and has the match go on in a record that begins with {@code first}. If it fails, or the process
   * dies, the match still has one of the two.
   */
  CompletionStage<Void> roll(long gameId, String name, Frame last, List<Frame> first);

  /** The matches whose records were begun and not finished. */
  List<Long> unfinished() throws IOException;

  /**
   * Opens a match's latest record, finished or not.
   *
   * @throws java.nio.file.NoSuchFileException if there is none
   */
  Frames read(long gameId) throws IOException;

  /** Readies an unfinished record for more, cutting off what follows a {@link Frames#position}. */
  void resume(long gameId, long position) throws IOException;

  /**
   * Moves an unfinished record to where recovery ignores it and nothing deletes it, and returns
   * that place.
   */
  String setAside(long gameId) throws IOException;

  /** Gives the first frame of each record that it keeps, so that the node keeps their builds. */
  void forEachStart(Consumer<Frame> action) throws IOException;

  /** The finished records that it has as files on this node, for operators. No two share a name. */
  default List<Path> finishedFiles() throws IOException {
    return List.of();
  }
}
