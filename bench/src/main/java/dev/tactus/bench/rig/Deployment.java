package dev.tactus.bench.rig;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A game's servers, as its players, its operator and its supervisor see them. */
public interface Deployment extends AutoCloseable {
  /** The latest process that players connect to. Safe on any thread. */
  Server gate();

  /** The folder of finished records. */
  Path records();

  /** A Tactus command, with the settings of the node that has the records. */
  List<String> command(String... words);

  /** Starts a process in place of each game node that has ended, and returns those that had. */
  List<Server> replaceDead() throws IOException;

  @Override
  void close();
}
