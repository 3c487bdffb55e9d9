package dev.tactus.spi;

import java.io.PrintStream;
import java.util.List;
import org.pf4j.ExtensionPoint;

/**
 * Adds {@code tactus NAME ...} to the command line. Called on the main thread of a process of its
 * own, in which plugins are loaded but not started.
 */
public interface Command extends ExtensionPoint {
  /** The word after {@code tactus}. */
  String name();

  /** One line for {@code tactus --help}. */
  String description();

  /**
   * Does the job. An exception is shown as one line, with status 1.
   *
   * @param arguments what followed the name, less {@code --conf} and {@code --set}
   * @return 0 if done, 1 if the job found a fault, 2 for bad usage
   */
  int run(List<String> arguments, PrintStream out, PrintStream err) throws Exception;
}
