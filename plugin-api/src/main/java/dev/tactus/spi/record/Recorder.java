package dev.tactus.spi.record;

import dev.tactus.api.Provided;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import org.pf4j.ExtensionPoint;

/**
 * The extension point for keeping records. One recorder is the node's {@link Journal}. The others
 * only listen: they get what the journal has accepted, and nothing waits for their stages. After a
 * restart, a listener gets a match's frames from where it goes on.
 *
 * <p>{@link #append} and {@link #finish} are called on any thread, for several matches at once, and
 * must not block. Their stages may complete on any thread.
 */
public interface Recorder extends ExtensionPoint {
  /** The word after {@code records.journal} in the conf. */
  String name();

  /**
   * Called on the boot thread, before any service starts.
   *
   * @throws IOException with a message for the operator; the node then doesn't start
   */
  default void open(Setup setup) throws IOException {}

  /**
   * Adds frames to a match's record, which a {@link Frame#START} begins. The stage completes once
   * they would outlive this process, or with {@code sync}, once they and all before them would
   * outlive a power cut. If it fails, none of them is in the record.
   */
  CompletionStage<Void> append(long gameId, List<Frame> frames, boolean sync);

  /** Keeps the record, durably, as a finished one. {@code name} is a game's own text. */
  CompletionStage<Void> finish(long gameId, String name);

  /**
   * Releases its resources, and drops what it has not accepted. Called after the last room has
   * stopped.
   */
  default void close() {}

  /** What the node gives a recorder. Safe on any thread. */
  @Provided
  interface Setup {
    /** The node's {@code data_dir}. */
    Path dataDir();

    /** Whether the node has the role {@code record}. */
    boolean hasRecordRole();

    /** For all blocking work, so that the test kit can step it. */
    Executor blocking();

    /** Runs blocking work later. */
    void after(Duration delay, Runnable work);

    /** The wall clock. */
    InstantSource clock();

    /** The match that a record's first frame describes, if Tactus wrote it. */
    OptionalLong gameIdOf(Frame first);
  }
}
