package dev.tactus.spi.admin;

import dev.tactus.api.Provided;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletionStage;

/**
 * Lists and changes the node's plugins. Changes run one at a time, off the caller's thread. An
 * unknown id fails with 404. Safe on any thread.
 */
@Provided
public interface PluginControl {
  /** What a plugin is doing. */
  @Provided
  enum State {
    /** A build of it serves. */
    RUNNING,
    /** The conf or an operator has turned it off. */
    DISABLED,
    /** It is wanted, but no build of it has started. */
    FAILED,
    /** Its jar is gone, and a build of it is still in memory. */
    REMOVED
  }

  /**
   * Where a build is in its life. One that is {@code UNLOADED} is listed until it has been
   * collected.
   */
  @Provided
  enum Phase {
    /** New work goes to it. */
    SERVING,
    /** It gets no new work, and finishes what it has. */
    DRAINING,
    /** It has stopped, and awaits the garbage collector. */
    UNLOADED,
    /** It has stopped, but something keeps its classes in memory. */
    LINGERING
  }

  /** What a change has done to one plugin. After the last two, it runs as it did. */
  @Provided
  enum Result {
    /** It runs, and did not before. */
    STARTED,
    /** A new build has taken over. */
    RELOADED,
    /** It no longer serves. */
    STOPPED,
    /** The change could not be made. */
    FAILED,
    /** The change takes effect when the node next starts. */
    NEEDS_RESTART
  }

  /** A loaded build. */
  @Provided
  record Generation(
      String version, String hash, Instant loaded, Phase phase, int services, int rooms) {}

  /**
   * A plugin, with its generations, newest first.
   *
   * @param problem why its last change failed; empty if it succeeded
   * @param note why it is off, that an operator has turned it on, or what is rolled back; otherwise
   *     empty
   */
  @Provided
  record Entry(
      String id,
      State state,
      String origin,
      String problem,
      List<Generation> generations,
      String note) {}

  /** What has become of one plugin, with a sentence for the operator. */
  @Provided
  record Outcome(String id, Result result, String message) {}

  /** Every plugin that is known, by id. */
  List<Entry> list();

  /**
   * Reads the conf's section {@code plugins} and the jars again, and applies what has changed or
   * has failed before. A mistake in the conf fails it with 400, and changes nothing.
   */
  CompletionStage<List<Outcome>> reload();

  /** As {@link #reload()}, and starts this plugin anew even if nothing of it has changed. */
  CompletionStage<List<Outcome>> reload(String id);

  /**
   * Turns a plugin on or off, whatever the conf says, also after a reload or a restart. An order
   * that agrees with the conf lets the conf decide again.
   */
  CompletionStage<List<Outcome>> setEnabled(String id, boolean enabled);

  /**
   * Goes back to the jar, settings, scripts and assets that the plugin ran on before, also after a
   * restart, until they are deployed anew. Fails with 409 if there are none.
   */
  CompletionStage<List<Outcome>> rollBack(String id);
}
