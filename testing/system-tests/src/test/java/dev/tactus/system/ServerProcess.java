package dev.tactus.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.awaitility.core.ConditionTimeoutException;

/**
 * The built server as a real process, on free loopback ports. Its folder holds its conf, its data,
 * its output and a drop-in folder for plugins, which is read after {@code plugins-dist}.
 *
 * <pre>{@code
 * server = new ServerProcess(tempDir).set("limits.idle_timeout", "2s");
 * PluginJars.plugin("echo").resource("Echo.java").writeTo(server.dropIn());
 * server.start();
 * }</pre>
 */
final class ServerProcess implements AutoCloseable {
  private static final String BASE_CONF =
      """
      listeners:
        tcp: {transport: tcp, port: 0}
        web: {transport: websocket, port: 0}
      """;

  private final Path folder;
  private final Map<String, String> overrides = new LinkedHashMap<>();
  private final Map<String, String> environment = new HashMap<>();
  private TactusCommand running;

  ServerProcess(Path folder) throws IOException {
    this.folder = folder;
    Files.createDirectories(dropIn());
    conf(BASE_CONF);
    set("data_dir", dataDir());
    pluginsDirs(TactusCommand.HOME.resolve("plugins-dist"), dropIn());
  }

  Path dropIn() {
    return folder.resolve("drop-in");
  }

  Path dataDir() {
    return folder.resolve("data");
  }

  /** Replaces the conf file, and with it the two listeners {@code tcp} and {@code web}. */
  ServerProcess conf(String yaml) throws IOException {
    Files.writeString(confFile(), yaml);
    return this;
  }

  /** Adds a {@code --set}. A value that starts with a bracket or a brace is YAML. */
  ServerProcess set(String key, Object value) {
    overrides.put(key, value.toString());
    return this;
  }

  ServerProcess env(String name, String value) {
    environment.put(name, value);
    return this;
  }

  ServerProcess pluginsDirs(Path... folders) {
    ArrayNode list = JsonNodeFactory.instance.arrayNode();
    Stream.of(folders).map(Path::toString).forEach(list::add);
    if (List.of(folders).contains(TactusCommand.HOME.resolve("plugins-dist"))) {
      set("plugins.console.port", 0);
    } else {
      overrides.remove("plugins.console.port");
    }
    return set("plugins_dir", list);
  }

  /** Starts the node and waits until it is ready. After a stop or a kill, it has the same data. */
  ServerProcess start() throws IOException {
    return boot().awaitReady();
  }

  /** Starts the node, and doesn't wait, so that several can boot at once. */
  ServerProcess boot() throws IOException {
    return boot("run");
  }

  /** As {@link #boot()}, with another command that runs a node. */
  ServerProcess boot(String... command) throws IOException {
    close();
    running = launch(command);
    return this;
  }

  /** Starts the node until it gets ready, as a supervisor does, and returns how often it died. */
  int supervise() throws IOException {
    for (int deaths = 0; deaths < 10; deaths++) {
      boot();
      waitFor("Tactus ready", () -> !running.isAlive() || banner().contains("Tactus ready"));
      if (banner().contains("Tactus ready")) {
        return deaths;
      }
    }
    throw new AssertionError("The node keeps dying:\n" + log());
  }

  ServerProcess awaitReady() {
    waitFor("Tactus ready", () -> !running.isAlive() || banner().contains("Tactus ready"));
    assertThat(banner()).as("The node didn't start:%n%s", log()).contains("Tactus ready");
    return this;
  }

  /** Runs a command to its end with this node's conf, as in {@code run("check")}. */
  TactusCommand.Result run(String... arguments) throws IOException {
    return launch(arguments).finish();
  }

  /** Starts a command with this node's conf, and doesn't wait for it. */
  TactusCommand launch(String... arguments) throws IOException {
    int words = List.of("record", "store").contains(arguments[0]) ? 2 : 1;
    List<String> line = new ArrayList<>(List.of(arguments).subList(0, words));
    line.addAll(List.of("--conf", confFile().toString()));
    overrides.forEach((key, value) -> line.addAll(List.of("--set", key + "=" + value)));
    line.addAll(List.of(arguments).subList(words, arguments.length));
    return new TactusCommand(folder, environment, line);
  }

  /** The port that a listener got at the latest start. */
  int port(String listener) {
    Matcher address =
        Pattern.compile("(?m)^  (?:listeners)? +" + Pattern.quote(listener) + " .*:(\\d+)")
            .matcher(banner().substring(banner().indexOf("  listeners")));
    assertThat(address.find()).as("a listener %s in%n%s", listener, banner()).isTrue();
    return Integer.parseInt(address.group(1));
  }

  int tcpPort() {
    return port("tcp");
  }

  int webPort() {
    return port("web");
  }

  boolean isAlive() {
    return running.isAlive();
  }

  /** Waits for the process to end by itself. */
  int exitStatus() {
    return running.finish().status();
  }

  long pid() {
    return running.pid();
  }

  /** The standard output since the latest start. */
  String banner() {
    return running.out();
  }

  /** The log since the latest start. */
  String log() {
    return running.err();
  }

  /** Waits for a line of the log that has {@code text}, and returns it. */
  String awaitLog(String text) {
    waitFor(text, () -> log().contains(text));
    return log().lines().filter(line -> line.contains(text)).findFirst().orElseThrow();
  }

  /** Sends SIGTERM, and doesn't wait. */
  void terminate() {
    running.terminate();
  }

  /** Sends SIGTERM, and returns the exit status. */
  int stop() {
    terminate();
    return running.finish().status();
  }

  /** Freezes the process with its sockets open, as a long pause does. */
  void pause() throws IOException {
    signal(pid(), "STOP");
  }

  void resume() throws IOException {
    signal(pid(), "CONT");
  }

  static void signal(long pid, String name) throws IOException {
    Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid).start();
    assertThat(kill.onExit().join().exitValue()).as("the status of kill").isZero();
  }

  /** As {@code kill -9}. */
  void kill() {
    running.close();
  }

  @Override
  public void close() {
    if (running != null) {
      kill();
    }
  }

  private Path confFile() {
    return folder.resolve("server.yaml");
  }

  private void waitFor(String what, Callable<Boolean> condition) {
    try {
      await().atMost(TactusCommand.PATIENCE).pollInterval(Duration.ofMillis(20)).until(condition);
    } catch (ConditionTimeoutException late) {
      throw new AssertionError("Never saw '" + what + "'. The log:\n" + log(), late);
    }
  }
}
