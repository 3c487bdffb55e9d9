package dev.tactus.spi.cluster;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;

/**
 * Names that all nodes share for a time, and the builds of running matches. Called on threads that
 * may block, several at once. Each call ends within seconds, and is safe to repeat.
 */
public interface ClusterDirectory {
  /** What a name holds; empty if nothing. */
  String get(String name) throws IOException;

  /** Sets a name, which then holds nothing once {@code lifetime} has passed. */
  void lease(String name, String value, Duration lifetime) throws IOException;

  /** Keeps a file of up to 256 MiB for {@code lifetime}, in place of any under that name. */
  void putFile(String name, byte[] content, Duration lifetime) throws IOException;

  /** A file that is still kept. */
  Optional<byte[]> file(String name) throws IOException;
}
