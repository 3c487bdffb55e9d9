package dev.tactus.bench.flood;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * One flood, in a process of its own at the lowest priority. A real flood is made on other
 * machines, so making it must not take the processor from the node or its players.
 */
public final class FloodProcess implements AutoCloseable {
  public enum Kind {
    TINY_FRAMES,
    UNFINISHED_FRAMES,
    DOWNLOADS
  }

  /** The file that {@link Kind#DOWNLOADS} asks for, and its length. */
  public static final String PATH = "/lua/game.data";

  public static final int FILE_BYTES = 60_000_000;

  private final Process process;

  /** Returns once the process is ready to flood this port on loopback. */
  public FloodProcess(Kind kind, int port, Duration time) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classPath = System.getProperty("java.class.path");
    ProcessBuilder command = new ProcessBuilder("chrt", "--idle", "0", java, "-cp", classPath);
    command.command().addAll(List.of(getClass().getName(), kind.name(), "" + port, "" + time));
    process = command.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    readNumber();
  }

  /** Floods, and returns the bytes that were sent or received. */
  public long run() throws IOException {
    process.getOutputStream().close();
    return readNumber();
  }

  private long readNumber() throws IOException {
    String line = process.inputReader().readLine();
    if (line == null) {
      throw new IOException("the flood failed");
    }
    return Long.parseLong(line);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  public static void main(String[] arguments) throws IOException {
    int port = Integer.parseInt(arguments[1]);
    Flood flood =
        switch (Kind.valueOf(arguments[0])) {
          case TINY_FRAMES -> Flood.tinyFrames(port);
          case UNFINISHED_FRAMES -> Flood.unfinishedFrames(port);
          case DOWNLOADS -> Flood.downloads(port, PATH, FILE_BYTES);
        };
    System.out.println(0);
    System.in.readAllBytes();
    System.out.println(flood.run(Duration.parse(arguments[2])));
  }
}
