package dev.tactus.core.cli;

import dev.tactus.core.config.ConfException;
import dev.tactus.core.config.Spelling;
import dev.tactus.core.plugin.Generation;
import dev.tactus.core.plugin.Plugins;
import dev.tactus.spi.Command;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import picocli.CommandLine;

/** The commands that plugins bring. Finding them needs the conf, so its flags are read first. */
final class PluginCommands {
  private final Terminal terminal;
  private final ConfOptions options = new ConfOptions();
  private final List<String> arguments;

  PluginCommands(Terminal terminal, List<String> commandLine) {
    this.terminal = terminal;
    try {
      this.arguments =
          new CommandLine(options)
              .setUnmatchedArgumentsAllowed(true)
              .setExpandAtFiles(false)
              .parseArgs(commandLine.toArray(String[]::new))
              .unmatched();
    } catch (CommandLine.ParameterException misuse) {
      throw new ConfException(String.valueOf(misuse.getMessage()));
    }
  }

  void list() {
    try (Plugins plugins = terminal.inspectPlugins(terminal.configure(options))) {
      for (Command command : plugins.extensions(Command.class)) {
        terminal.out().printf("  %-10s %s%n", command.name(), command.description());
      }
    } catch (ConfException mistake) {
      terminal.err().println("The plugins' commands can't be listed: " + mistake.getMessage());
    }
  }

  int run(Set<String> builtIn) throws Exception {
    String name = arguments.get(0);
    List<String> known = new ArrayList<>(builtIn);
    ConfException mistake;
    try {
      OptionalInt status =
          runFrom(terminal.inspectPlugins(terminal.configure(options)), false, known);
      if (status.isPresent()) {
        return status.getAsInt();
      }
      mistake = new ConfException("unknown command " + name + Spelling.hint("", name, known));
    } catch (ConfException broken) {
      if (known.contains(name)) {
        throw broken;
      }
      mistake = broken;
    }
    OptionalInt status = runFrom(terminal.inspectPlugins(terminal.configureAlone()), true, known);
    if (status.isEmpty()) {
      throw mistake;
    }
    return status.getAsInt();
  }

  /**
   * Runs the command if a plugin has it, and closes the plugins. Adds each command name that it
   * sees to {@code known}.
   */
  private OptionalInt runFrom(Plugins plugins, boolean mustStandAlone, List<String> known)
      throws Exception {
    try (plugins) {
      List<String> rest = arguments.subList(1, arguments.size());
      for (Generation plugin : plugins.all()) {
        for (Command command : plugin.extensions(Command.class)) {
          known.add(command.name());
          if (command.name().equals(arguments.get(0))
              && (command.standsAlone() || !mustStandAlone)) {
            return OptionalInt.of(
                plugin.enter(() -> command.run(rest, new PluginShell(terminal, plugin))));
          }
        }
      }
      return OptionalInt.empty();
    }
  }
}
