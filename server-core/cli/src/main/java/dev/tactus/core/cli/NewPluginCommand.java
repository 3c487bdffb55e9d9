package dev.tactus.core.cli;

import dev.tactus.core.author.Scaffold;
import dev.tactus.core.author.Scaffold.Language;
import dev.tactus.core.config.ConfException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "new-plugin",
    description = "Makes a project in the working folder, with a room, a page and a test.")
final class NewPluginCommand implements Callable<Integer> {
  @Parameters(paramLabel = "NAME", description = "Names the folder, the plugin and its room.")
  private String name = "";

  @Option(names = "--lua", description = "Writes the room in Lua.")
  private boolean lua;

  private final Terminal terminal;

  NewPluginCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    Sdk sdk = new Sdk(terminal.home());
    Path plugins = terminal.home().resolve("plugins-dist");
    List<Path> runtime = new ArrayList<>(sdk.testKit());
    Map<String, Path> named = new HashMap<>();
    named.put("plugin-api.jar", sdk.api().get(0));
    named.put("plugin-api-sources.jar", sdk.apiSources());
    named.put("plugin-testkit.jar", runtime.get(0));
    named.put("plugin-testkit-sources.jar", sdk.testKitSources());
    if (lua) {
      named.put("lua.jar", plugins.resolve("lua.jar"));
    }
    runtime.removeAll(named.values());
    Scaffold scaffold = new Scaffold(name, lua ? Language.LUA : Language.JAVA, named, runtime);
    if (Files.exists(plugins.resolve(name + ".jar"))) {
      throw new ConfException(plugins + " has a plugin " + name + " already; choose another name");
    }
    // Two plugins can't declare the same kind, and each example's kind is named after its file.
    for (Path example :
        List.of(
            plugins.resolve("example-" + name + ".jar"),
            terminal.home().resolve("scripts/rooms/" + name + ".lua"))) {
      if (Files.exists(example)) {
        throw new ConfException(
            "'%s' is the name of the game in %s; choose another, or delete that file"
                .formatted(name, example));
      }
    }
    scaffold.writeIn(Path.of("").toAbsolutePath());
    terminal
        .out()
        .printf(
            "Made the project %1$s. Its README.md says what is where. To play it:%n  %2$s%n",
            name, terminal.command("dev", name));
    return 0;
  }
}
