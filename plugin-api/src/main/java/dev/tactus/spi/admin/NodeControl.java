package dev.tactus.spi.admin;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.Provided;
import dev.tactus.api.TactusException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;

/**
 * Inspects and steers this node, and no other. A refusal is a {@link TactusException}, with which
 * the stage fails if the method has one. Stages complete on any thread, so a service {@linkplain
 * dev.tactus.api.service.ServiceContext#adopt adopts} them. Safe on any thread.
 */
@Provided
public interface NodeControl {
  /** The most entries that one page of any list has. A larger {@code limit} is a 400. */
  int PAGE = 1000;

  /** Only a node that is {@code READY} should be sent new players. */
  @Provided
  enum State {
    /** It is still booting. */
    STARTING,
    /** It serves, and takes new work. */
    READY,
    /** It finishes what it has, and wants no new work. */
    DRAINING,
    /** It is stopping. */
    STOPPING
  }

  /** What a node can't serve players without. */
  @Provided
  enum Part {
    /** The threads that run services and rooms. Only a restart mends them. */
    WORKERS,
    /** Where matches are recorded. */
    JOURNAL,
    /** Where players' data is kept. */
    STORE
  }

  /** A plugin's {@link AdminCommand}. */
  @Provided
  record CommandInfo(String name, String plugin, String usage, String description) {}

  /** What the node is doing. */
  State state();

  /**
   * Tries a part. The stage fails with the cause if that doesn't work, and stays open while it
   * doesn't answer.
   */
  CompletionStage<Void> check(Part part);

  /**
   * Has the node make no new rooms. In a cluster, it also takes no new connections, and its
   * recorded rooms move to other nodes. The stage then gives the number of rooms that are still
   * here.
   */
  CompletionStage<Integer> drain();

  /** Ends a {@link #drain}. */
  void undrain();

  /** The node's services. */
  ServiceControl services();

  /** The node's rooms. */
  RoomControl rooms();

  /** The players. */
  PlayerControl players();

  /** The finished records that the node keeps. */
  RecordControl records();

  /** The loggers that have a level of their own, by name. {@code root} is the general level. */
  Map<String, String> logLevels();

  /**
   * Sets a logger's level until the node stops.
   *
   * @param level as in the conf, or {@code default} to follow the general level again
   */
  void setLogLevel(String logger, String level);

  /** The commands of the plugins that are running, by name. */
  List<CommandInfo> commands();

  /** Runs a plugin's command, and gives its result. An unknown name fails with 404. */
  CompletionStage<JsonNode> run(String command, List<String> arguments);

  /**
   * Writes a zip archive that unpacks into a {@code data_dir}, and leaves {@code out} open. It
   * blocks. Before its first byte, it throws a 409 if the store or the journal is not in files, or
   * if another backup is running.
   */
  void backUp(OutputStream out) throws IOException;
}
