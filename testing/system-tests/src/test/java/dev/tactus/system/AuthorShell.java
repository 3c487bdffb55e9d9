package dev.tactus.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An author's terminals and editor, in a folder that has {@code ./tactus}. One node runs at most.
 */
final class AuthorShell implements AutoCloseable {
  static final String FREE_PORT =
      "listeners: {web: {transport: websocket, port: 0}}\nplugins: {console: {port: 0}}\n";

  private final Path folder;
  private Process node;
  private Path output;

  AuthorShell(Path folder) {
    this.folder = folder;
  }

  /** Runs commands that must succeed, and gives what they print. */
  String run(String commands) throws IOException {
    Process process = shell(commands).start();
    String said = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.onExit().join().exitValue()).as("%s%n%s", commands, said).isZero();
    return said;
  }

  /** Starts a command that runs a node, in place of the last, and waits until that is ready. */
  void serve(String command) throws IOException {
    close();
    output = Files.createTempFile(folder, "node", ".out");
    node = shell("exec " + command).redirectOutput(output.toFile()).start();
    awaitOutput(0, "Tactus ready");
  }

  String read(String file) throws IOException {
    return Files.readString(folder.resolve(file));
  }

  /** Saves a file, waits for the node to print {@code awaited}, and gives all that it has added. */
  String save(String file, String text, String awaited) throws IOException {
    int before = output().length();
    Files.writeString(folder.resolve(file), text);
    return awaitOutput(before, awaited);
  }

  int webPort() throws IOException {
    Matcher address = Pattern.compile("listeners +web .*:(\\d+)").matcher(output());
    assertThat(address.find()).as(output()).isTrue();
    return Integer.parseInt(address.group(1));
  }

  private String awaitOutput(int from, String text) throws IOException {
    await()
        .atMost(TactusCommand.PATIENCE)
        .pollInterval(Duration.ofMillis(20))
        .failFast(() -> assertThat(node.isAlive()).as(output()).isTrue())
        .untilAsserted(() -> assertThat(output().substring(from)).contains(text));
    return output().substring(from);
  }

  private String output() throws IOException {
    return new String(Files.readAllBytes(output), UTF_8);
  }

  private ProcessBuilder shell(String commands) {
    ProcessBuilder shell = new ProcessBuilder("sh", "-ec", commands).directory(folder.toFile());
    shell.environment().put("JAVA_HOME", System.getProperty("java.home"));
    shell.environment().put("JAVA_OPTS", "-XX:TieredStopAtLevel=1");
    shell.environment().put("MAVEN_OPTS", "-XX:TieredStopAtLevel=1");
    shell.environment().put("CHECKOUT", TactusCommand.HOME.toString());
    return shell.redirectErrorStream(true);
  }

  @Override
  public void close() {
    if (node != null) {
      node.destroyForcibly().onExit().join();
    }
  }
}
