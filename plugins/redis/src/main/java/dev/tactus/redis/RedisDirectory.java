package dev.tactus.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tactus.spi.cluster.ClusterDirectory;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.UUID;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.params.SetParams;

/** Keeps names as plain keys, and files in chunks so that a large one doesn't stall Redis. */
record RedisDirectory(UnifiedJedis client, Settings settings, int mostFileBytes)
    implements ClusterDirectory {
  private static final int MOST_FILE_BYTES = 256 << 20;
  private static final int CHUNK_BYTES = 512 << 10;

  /** How long chunks outlive their file, for those who are reading it. */
  private static final Duration GRACE = Duration.ofMinutes(2);

  /** One upload of a file. Each has chunks of its own, so a reader never mixes two. */
  private record Version(String id, int size) {
    static Version parse(String text) {
      int space = text.indexOf(' ');
      return new Version(text.substring(0, space), Integer.parseInt(text.substring(space + 1)));
    }

    String text() {
      return id + " " + size;
    }
  }

  RedisDirectory(UnifiedJedis client, Settings settings) {
    this(client, settings, MOST_FILE_BYTES);
  }

  @Override
  public String get(String name) throws IOException {
    return Failures.checked(() -> requireNonNullElse(client.get(nameKey(name)), ""));
  }

  @Override
  public void lease(String name, String value, Duration lifetime) throws IOException {
    Failures.checked(() -> client.set(nameKey(name), value, lasting(lifetime)));
  }

  @Override
  public void putFile(String name, byte[] content, Duration lifetime) throws IOException {
    if (content.length > mostFileBytes) {
      throw new IOException(
          name + " has " + content.length + " bytes, and the limit is " + mostFileBytes);
    }
    Failures.checked(() -> upload(name, content, lifetime));
  }

  private Version upload(String name, byte[] content, Duration lifetime) {
    Version version = new Version(UUID.randomUUID().toString(), content.length);
    for (int at = 0; at < content.length; at += CHUNK_BYTES) {
      byte[] chunk = Arrays.copyOfRange(content, at, Math.min(at + CHUNK_BYTES, content.length));
      client.set(chunkKey(version, at), chunk, lasting(lifetime.plus(GRACE)));
    }
    String replaced = client.setGet(fileKey(name), version.text(), lasting(lifetime));
    // If Jedis has repeated the SET, it returns the new version, whose chunks must stay.
    if (replaced != null && !replaced.equals(version.text())) {
      Version old = Version.parse(replaced);
      for (int at = 0; at < old.size(); at += CHUNK_BYTES) {
        client.pexpire(chunkKey(old, at), GRACE.toMillis());
      }
    }
    return version;
  }

  @Override
  public Optional<byte[]> file(String name) throws IOException {
    return Failures.checked(
        () ->
            Optional.ofNullable(client.get(fileKey(name)))
                .map(Version::parse)
                .flatMap(this::download));
  }

  private Optional<byte[]> download(Version version) {
    byte[] content = new byte[version.size()];
    for (int at = 0; at < content.length; at += CHUNK_BYTES) {
      byte[] chunk = client.get(chunkKey(version, at));
      if (chunk == null) {
        return Optional.empty();
      }
      System.arraycopy(chunk, 0, content, at, chunk.length);
    }
    return Optional.of(content);
  }

  private static SetParams lasting(Duration lifetime) {
    return SetParams.setParams().px(Math.max(1, lifetime.toMillis()));
  }

  private String nameKey(String name) {
    return nameKey(settings, name);
  }

  static String nameKey(Settings settings, String name) {
    return settings.key("directory:name:" + name);
  }

  private String fileKey(String name) {
    return settings.key("directory:file:" + name);
  }

  private byte[] chunkKey(Version version, int offset) {
    return settings.key("directory:chunk:" + version.id() + ":" + offset).getBytes(UTF_8);
  }
}
