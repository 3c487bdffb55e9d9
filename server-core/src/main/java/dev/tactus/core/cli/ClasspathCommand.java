package dev.tactus.core.cli;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.Message;
import dev.tactus.api.PluginContext;
import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.pf4j.ExtensionPoint;
import org.slf4j.Logger;
import picocli.CommandLine.Command;

@Command(name = "classpath", description = "Prints the class path that a plugin compiles against.")
final class ClasspathCommand implements Callable<Integer> {
  private final Terminal terminal;

  ClasspathCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws URISyntaxException {
    List<Class<?>> oneOfEachJar =
        List.of(
            PluginContext.class,
            ExtensionPoint.class,
            Logger.class,
            Nullable.class,
            Message.class,
            ObjectMapper.class,
            JsonParser.class,
            JsonProperty.class);
    StringJoiner path = new StringJoiner(File.pathSeparator);
    for (Class<?> type : oneOfEachJar) {
      path.add(
          Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()).toString());
    }
    terminal.out().println(path);
    return 0;
  }
}
