package dev.tactus.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** One process of the built jar, started as the launcher does it, with its output in files. */
final class TactusCommand implements AutoCloseable {
  static final Path HOME = Path.of(System.getProperty("tactus.home"));

  /** Only a failing test waits this long. */
  static final Duration PATIENCE = Duration.ofSeconds(90);

  record Result(int status, String out, String err) {}

  private final Path out;
  private final Path err;
  private final Process process;

  /** Starts {@code tactus ARGUMENTS} in {@code folder}. */
  TactusCommand(Path folder, Map<String, String> environment, List<String> arguments)
      throws IOException {
    this(builtJar(), folder, environment, arguments);
  }

  /** The same by another {@code launcher}, such as a package's. */
  TactusCommand(
      List<String> launcher, Path folder, Map<String, String> environment, List<String> arguments)
      throws IOException {
    out = Files.createTempFile(folder, "tactus", ".out");
    err = Files.createTempFile(folder, "tactus", ".err");
    ProcessBuilder builder =
        new ProcessBuilder(Stream.concat(launcher.stream(), arguments.stream()).toList());
    builder.environment().putAll(environment);
    builder.directory(folder.toFile()).redirectOutput(out.toFile()).redirectError(err.toFile());
    process = builder.start();
  }

  private static List<String> builtJar() throws IOException {
    Path jar = HOME.resolve("server-core/cli/target/server-core.jar");
    assertThat(jar).as("System tests need the jars: run ./mvnw verify").exists();
    return java("-XX:SharedArchiveFile=" + ClassArchive.of(jar), jar);
  }

  static List<String> java(String archiveFlag, Path jar) {
    return List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        archiveFlag,
        "-Xlog:cds*=off",
        "-XX:TieredStopAtLevel=1",
        "-XX:+UseSerialGC",
        "-XX:+ExitOnOutOfMemoryError",
        "-XX:ErgoHeapSizeLimit=256m", // Unlike -Xmx, it yields to a test's JDK_JAVA_OPTIONS.
        "-Dfile.encoding=UTF-8",
        "-Dtactus.home=" + HOME,
        "-jar",
        jar.toString());
  }

  /** Runs {@code tactus ARGUMENTS} to its end, with no flags added. */
  static Result run(Path folder, String... arguments) throws IOException {
    return new TactusCommand(folder, Map.of(), List.of(arguments)).finish();
  }

  /** Waits for the process to end. One that outstays {@link #PATIENCE} is killed. */
  Result finish() {
    boolean ended =
        process
            .onExit()
            .thenApply(exited -> true)
            .completeOnTimeout(false, PATIENCE.toSeconds(), TimeUnit.SECONDS)
            .join();
    close();
    assertThat(ended).as("The process didn't end:%n%s", err()).isTrue();
    return new Result(process.exitValue(), out(), err());
  }

  boolean isAlive() {
    return process.isAlive();
  }

  long pid() {
    return process.pid();
  }

  String out() {
    return read(out);
  }

  String err() {
    return read(err);
  }

  /** Sends SIGTERM. */
  void terminate() {
    process.destroy();
  }

  /** Sends SIGKILL, and waits for the end. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  /** The process may be halfway through a character, which {@code readString} would refuse. */
  private static String read(Path file) {
    try {
      return UTF_8.decode(ByteBuffer.wrap(Files.readAllBytes(file))).toString();
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }
}
