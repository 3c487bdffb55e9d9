package dev.tactus.core.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.tactus.core.author.JavaProject;
import dev.tactus.core.author.SaveWatch;
import dev.tactus.core.badnetwork.NetworkConditions;
import dev.tactus.core.boot.Node;
import dev.tactus.core.config.Conf;
import dev.tactus.core.config.ConfException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "dev",
    description = "Runs a node with a project in Java or Lua, and reloads that at each save.")
final class DevCommand implements Callable<Integer> {
  @Parameters(paramLabel = "FOLDER", description = "A project, as new-plugin makes it.")
  private Path folder = Path.of("");

  @Mixin private ConfOptions options = new ConfOptions();

  @Mixin private NetworkOptions networkOptions = new NetworkOptions();

  private final Terminal terminal;

  DevCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException, ReflectiveOperationException, InterruptedException {
    NetworkConditions network = networkOptions.conditions();
    Path project = folder.toAbsolutePath().normalize();
    Path work = project.resolve(".tactus");
    boolean hasJava =
        Files.exists(project.resolve("pom.xml")) && Files.isDirectory(project.resolve("src/main"));
    Optional<Path> scripts =
        Stream.of(project.resolve("scripts"), project).filter(DevCommand::hasLua).findFirst();
    if (!hasJava && scripts.isEmpty()) {
      throw new ConfException(
          project
              + " is no project: it has neither pom.xml with src/main, nor scripts/rooms."
              + " `tactus new-plugin NAME` makes one");
    }
    // These come first, so that the author's own --set wins.
    options.overrides.addAll(
        0, List.of("debug=true", "watch_plugins=true", setting("data_dir", work.resolve("data"))));
    scripts.ifPresent(
        lua ->
            options.overrides.addAll(
                0,
                List.of(
                    setting("plugins.lua.script_dir", lua),
                    "plugins.lua.exit_on_boot_error=false")));
    if (!hasJava) {
      return serve(network, node -> {}, node -> {});
    }
    JavaProject java =
        new JavaProject(project, work, new Sdk(terminal.home()).api(), terminal.out());

    ArrayNode folders = JsonNodeFactory.instance.arrayNode().add(java.plugins().toString());
    terminal.readConf(options).pluginsDir().forEach(others -> folders.add(others.toString()));
    options.overrides.add(setting("plugins_dir", folders));
    try (SaveWatch watch = new SaveWatch(java)) {
      watch.build();
      // Another folder may have a copy of the project's jar, with the same version.
      return serve(
          network,
          node -> node.plugins().prefer(java.plugins()),
          node -> watch.start(node.reloader()::catchUp));
    }
  }

  private static boolean hasLua(Path scripts) {
    return Stream.of("rooms", "framework/loader.lua", "framework/singleton.lua")
        .map(scripts::resolve)
        .anyMatch(Files::exists);
  }

  private static String setting(String key, Object literal) {
    return key + "=" + literal.toString().replace("${", "$${");
  }

  private int serve(NetworkConditions network, Consumer<Node> beforeStart, Consumer<Node> onStarted)
      throws IOException, ReflectiveOperationException {
    Conf conf = terminal.configure(options);
    return new RunCommand(terminal)
        .serve(
            conf,
            network,
            node -> {
              beforeStart.accept(node);
              terminal.start(node, options);
              onStarted.accept(node);
              String admin =
                  terminal.command("admin", "url", "--set", "data_dir=" + conf.dataDir());
              return Banner.of(conf, node)
                  + Banner.section("console", List.of(admin))
                  + (network.isPerfect()
                      ? ""
                      : Banner.section("network", List.of("simulated, with " + network)));
            });
  }
}
