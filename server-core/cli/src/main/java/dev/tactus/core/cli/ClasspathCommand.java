package dev.tactus.core.cli;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(name = "classpath", description = "Prints the class path that a plugin compiles against.")
final class ClasspathCommand implements Callable<Integer> {
  private final Terminal terminal;

  ClasspathCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    List<String> jars = new Sdk(terminal.home()).api().stream().map(Path::toString).toList();
    terminal.out().println(String.join(File.pathSeparator, jars));
    return 0;
  }
}
