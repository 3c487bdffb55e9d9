package dev.tactus.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tactus.api.Secret;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;

/** The conf's section {@code plugins.redis}. */
record Settings(
    Mode mode,
    List<String> addresses,
    @Nullable Sentinel sentinel,
    @Nullable String user,
    @Secret @Nullable String password,
    Tls tls,
    String prefix,
    int poolSize,
    Duration timeout,
    Duration bootWait,
    int maxWaiting) {
  enum Mode {
    STANDALONE,
    SENTINEL,
    CLUSTER
  }

  /**
   * What the sentinels are asked for, and how to log in to them.
   *
   * @param name under which they monitor the primary
   */
  record Sentinel(String name, @Nullable String user, @Secret @Nullable String password) {
    Sentinel {
      require(user == null || password != null, "user needs a password");
    }
  }

  /**
   * How connections are secured.
   *
   * @param ca PEM certificates to trust, in place of the JVM's
   * @param keystore a PKCS #12 file, for a Redis that asks for the client's certificate
   */
  record Tls(
      boolean enabled,
      @Nullable Path ca,
      @Nullable Path keystore,
      @Secret @Nullable String keystorePassword) {
    Tls {
      require(enabled || (ca == null && keystore == null), "ca and keystore need enabled: true");
    }
  }

  private static final Pattern ADDRESS = Pattern.compile("[^\\s/@]+:[1-9]\\d{0,4}");

  Settings {
    require(!addresses.isEmpty(), "addresses must name a Redis");
    require(
        mode != Mode.STANDALONE || addresses.size() == 1,
        "addresses has one entry, unless mode is sentinel or cluster");
    require(
        (mode == Mode.SENTINEL) == (sentinel != null),
        "mode sentinel needs sentinel.name, and no other mode takes it");
    // The message doesn't quote the entry, which might be a URL with a password in it.
    require(
        addresses.stream().allMatch(Settings::isAddress),
        "each of addresses is HOST:PORT, such as 127.0.0.1:6379");
    require(user == null || password != null, "user needs a password");
    require(
        prefix.matches("[\\w.:-]{1,64}"),
        "prefix has 1 to 64 letters, digits, '_', '.', ':' and '-'");
    require(poolSize >= 1, "pool_size must be 1 or more");
    require(
        timeout.toMillis() >= 1 && timeout.toMinutes() < 60,
        "timeout must be from 1ms to under 1h");
    require(maxWaiting >= 1, "max_waiting must be 1 or more");
  }

  /** The full name of one of our keys. */
  String key(String name) {
    return prefix + ":" + name;
  }

  /** A file in which a node keeps what it knows of the keys under this prefix. */
  Path file(Path folder, String extension) {
    return folder.resolve(URLEncoder.encode(prefix, UTF_8) + "." + extension);
  }

  Settings withoutBootWait() {
    return new Settings(
        mode,
        addresses,
        sentinel,
        user,
        password,
        tls,
        prefix,
        poolSize,
        timeout,
        Duration.ZERO,
        maxWaiting);
  }

  List<HostAndPort> nodes() {
    return addresses.stream().map(HostAndPort::from).toList();
  }

  @Override
  public String toString() {
    String place = sentinel == null ? "at " : "'" + sentinel.name() + "' of the sentinels at ";
    return "Redis " + place + String.join(", ", addresses);
  }

  private static boolean isAddress(String address) {
    return ADDRESS.matcher(address).matches() && HostAndPort.from(address).getPort() <= 65_535;
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(otherwise);
    }
  }
}
