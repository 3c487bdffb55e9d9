package dev.tactus.bench.lossy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs a JVM in a new network namespace, where it may make interfaces and reaches nothing else. */
public final class Namespace {
  /** The first way is root's. The second is anyone's, where user namespaces are allowed. */
  private static final List<String> WAYS_IN =
      List.of("unshare --net", "unshare --map-root-user --net");

  private Namespace() {}

  /** Returns what the class's main method prints. It gets these properties of this JVM. */
  public static String run(Class<?> main, String... properties)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(wayIn().split(" ")));
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-Xmx512m"); // A heap that keeps growing spends the machine's time on new pages.
    for (String property : properties) {
      command.add("-D" + property + "=" + System.getProperty(property));
    }
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException("the run in a network namespace failed, as printed above");
    }
    return output;
  }

  private static String wayIn() throws IOException, InterruptedException {
    String refusal = "";
    for (String way : WAYS_IN) {
      try {
        shell(way + " ip tuntap add mode tun");
        return way;
      } catch (IOException refused) {
        refusal = String.valueOf(refused.getMessage());
      }
    }
    throw new IOException(
        "a lossy network needs unshare and ip on the PATH, the right to open /dev/net/tun, and"
            + " either root or unprivileged user namespaces. "
            + refusal);
  }

  static void shell(String command) throws IOException, InterruptedException {
    Process process = new ProcessBuilder("sh", "-ec", command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException("`" + command + "` failed: " + output.strip());
    }
  }
}
