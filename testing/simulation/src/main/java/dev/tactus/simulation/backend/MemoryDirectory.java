package dev.tactus.simulation.backend;

import dev.tactus.spi.cluster.ClusterDirectory;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;

/** One node's client of the directory. */
record MemoryDirectory(Connection connection, DirectoryData data) implements ClusterDirectory {
  private static final int MOST_FILE_BYTES = 256 << 20;

  @Override
  public String get(String name) throws IOException {
    return connection.call(() -> data.get(name));
  }

  @Override
  public void lease(String name, String value, Duration lifetime) throws IOException {
    connection.runBlocking(() -> data.lease(name, value, lifetime));
  }

  @Override
  public void putFile(String name, byte[] content, Duration lifetime) throws IOException {
    if (content.length > MOST_FILE_BYTES) {
      throw new IOException(
          name + " has " + content.length + " bytes, and the limit is " + MOST_FILE_BYTES);
    }
    byte[] copy = content.clone();
    connection.runBlocking(() -> data.putFile(name, copy, lifetime));
  }

  @Override
  public Optional<byte[]> file(String name) throws IOException {
    return connection.call(() -> data.file(name)).map(byte[]::clone);
  }
}
