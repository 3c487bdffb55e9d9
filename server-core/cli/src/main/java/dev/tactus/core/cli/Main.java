package dev.tactus.core.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tactus.core.plugin.ApiVersion;
import dev.tactus.core.service.DeepStack;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import picocli.CommandLine;

/** The entry point. Exit status: 0 done, 1 the job found a fault, 2 bad usage or conf. */
@CommandLine.Command(
    name = "tactus",
    description = "A game server that you extend by dropping in a jar.",
    mixinStandardHelpOptions = true,
    scope = CommandLine.ScopeType.INHERIT)
public final class Main {
  static final int FAULT = 1;
  static final int BAD_USAGE = 2;

  private Main() {}

  public static void main(String[] arguments) throws InterruptedException, ExecutionException {
    FutureTask<Integer> status = new FutureTask<>(() -> statusOf(arguments));
    DeepStack.thread(status, "main").start();
    System.exit(status.get());
  }

  private static int statusOf(String[] arguments) {
    Terminal terminal =
        new Terminal(
            Path.of(System.getProperty("tactus.home", "")).toAbsolutePath(),
            new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8),
            new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8));
    int status;
    try {
      status = run(terminal, List.of(arguments));
    } catch (Exception | LinkageError failure) {
      status = terminal.report(failure);
    }
    terminal.flushLog();
    return status;
  }

  private static void setVersion(CommandLine command) {
    command.getCommandSpec().version("Tactus " + ApiVersion.CURRENT);
    command.getSubcommands().values().forEach(Main::setVersion);
  }

  private static int run(Terminal terminal, List<String> arguments) throws Exception {
    Map<String, Supplier<Object>> builtIn = new LinkedHashMap<>();
    builtIn.put("run", () -> new RunCommand(terminal));
    builtIn.put("cluster", () -> new ClusterCommand(terminal));
    builtIn.put("check", () -> new CheckCommand(terminal));
    builtIn.put("call", () -> new CallCommand(terminal));
    builtIn.put("new-plugin", () -> new NewPluginCommand(terminal));
    builtIn.put("dev", () -> new DevCommand(terminal));
    builtIn.put("classpath", () -> new ClasspathCommand(terminal));
    builtIn.put("record", () -> RecordCommand.withTools(terminal));
    builtIn.put("store", () -> new StoreCommand(terminal));
    String first = arguments.isEmpty() ? "--help" : arguments.get(0);
    if (builtIn.containsKey(first)) {
      builtIn
          .keySet()
          .retainAll(Set.of(first)); // Reading the others' options would slow the start.
    }
    CommandLine commands = new CommandLine(new Main());
    builtIn.values().forEach(command -> commands.addSubcommand(command.get()));
    commands
        .setExpandAtFiles(false)
        .setExecutionExceptionHandler((failure, command, parsed) -> terminal.report(failure));
    setVersion(commands);
    if (List.of("--help", "-h", "help").contains(first)) {
      commands.usage(terminal.out());
      new PluginCommands(terminal, arguments).list();
      return arguments.isEmpty() ? BAD_USAGE : 0;
    }
    if (first.startsWith("-") || commands.getSubcommands().containsKey(first)) {
      return commands.execute(arguments.toArray(String[]::new));
    }
    return new PluginCommands(terminal, arguments).run(commands.getSubcommands().keySet());
  }
}
