package dev.tactus.core.author;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Runs a project's Maven wrapper, and keeps its output in {@code work}. */
record Maven(Path project, Path work) {
  /** The first run downloads Maven itself. */
  private static final Duration LIMIT = Duration.ofMinutes(10);

  private static final Pattern LISTED =
      Pattern.compile(":(compile|runtime|provided|system):(.+?\\.jar)(?= |$)", Pattern.MULTILINE);

  /** A jar that the project is compiled against. */
  record Library(Path jar, boolean isBundled) {}

  List<Library> libraries() throws IOException, InterruptedException, BuildFailure {
    Path list = work.resolve("libraries.txt");
    run(
        "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:list",
        "-DoutputAbsoluteArtifactFilename",
        "-Dsort=false",
        "-DoutputEncoding=UTF-8",
        "-DoutputFile=" + list);
    return LISTED
        .matcher(Files.readString(list))
        .results()
        .map(
            line ->
                new Library(
                    Path.of(line.group(2)), List.of("compile", "runtime").contains(line.group(1))))
        .toList();
  }

  void run(String... arguments) throws IOException, InterruptedException, BuildFailure {
    // A wrapper that has been through a zip file is no longer executable.
    List<String> command =
        new ArrayList<>(
            File.separatorChar == '\\' ? List.of("cmd", "/c", "mvnw.cmd") : List.of("sh", "mvnw"));
    command.addAll(List.of("--batch-mode", "--quiet"));
    command.addAll(List.of(arguments));
    Path log = work.resolve("maven.log");
    ProcessBuilder builder = new ProcessBuilder(command).directory(project.toFile());
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    Process maven = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      if (!maven.waitFor(LIMIT.toSeconds(), TimeUnit.SECONDS)) {
        throw new BuildFailure("Maven took over " + LIMIT.toMinutes() + " minutes; see " + log);
      }
    } finally {
      maven.destroy();
    }
    if (maven.exitValue() != 0) {
      throw new BuildFailure(new String(Files.readAllBytes(log), UTF_8));
    }
  }
}
