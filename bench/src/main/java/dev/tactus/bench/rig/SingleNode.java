package dev.tactus.bench.rig;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A node that runs alone, and keeps its data from one process to the next. */
public final class SingleNode implements Deployment {
  private final Lab lab;
  private final Path dataDir;
  private final List<String> settings = new ArrayList<>();
  private String javaOptions;
  private volatile Server process;

  /** Boots it, with these flags for its JVM besides the launcher's. */
  public SingleNode(Lab lab, String javaOptions, String... more) throws IOException {
    this.lab = lab;
    this.dataDir = lab.newFolder();
    this.javaOptions = javaOptions;
    settings.add("data_dir=" + dataDir);
    settings.addAll(List.of(more));
    this.process = launch();
  }

  /** For the processes that start from now on. */
  public void setJavaOptions(String javaOptions) {
    this.javaOptions = javaOptions;
  }

  /** Starts the next process, and doesn't wait until it is ready. */
  public void boot() throws IOException {
    process = launch();
  }

  private Server launch() throws IOException {
    String options = javaOptions + " " + System.getenv().getOrDefault("JAVA_OPTS", "");
    List<String> command = new ArrayList<>(List.of("env", "JAVA_OPTS=" + options));
    command.addAll(command("run"));
    return lab.launch("Tactus", "Tactus ready", command);
  }

  @Override
  public Server gate() {
    return process;
  }

  @Override
  public Path records() {
    return dataDir.resolve("records");
  }

  @Override
  public List<String> command(String... words) {
    return lab.command(List.of(words), settings);
  }

  @Override
  public List<Server> replaceDead() throws IOException {
    Server last = process;
    if (last.isAlive()) {
      return List.of();
    }
    boot();
    return List.of(last);
  }

  @Override
  public void close() {
    process.kill();
  }
}
