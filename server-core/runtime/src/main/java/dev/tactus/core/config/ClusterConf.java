package dev.tactus.core.config;

import static java.util.Objects.requireNonNullElse;

import dev.tactus.api.Secret;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The section {@code cluster}.
 *
 * @param address where other nodes reach this one, if that isn't where it binds
 */
public record ClusterConf(
    String bind,
    Integer port,
    @Nullable String address,
    @Secret String secret,
    List<String> mgr,
    Duration heartbeat,
    @Nullable Tls tls) {
  private static final Pattern ADDRESS = Pattern.compile("(?:\\[(.+)]|([^:\\s]+)):(\\d{1,5})");

  /** Whoever poses as a node and is dialled can test guesses at the secret at leisure. */
  private static final int SHORTEST_SECRET = 16;

  /** PEM files: this node's certificate and key, and the certificates that it trusts. */
  public record Tls(Path certificate, Path key, Path trust) {
    public Tls {
      if (certificate == null || key == null || trust == null) {
        throw new IllegalArgumentException("needs a certificate, a key and a trust");
      }
    }
  }

  /** The section may be absent, so its defaults are here and not in the default conf. */
  public ClusterConf {
    bind = requireNonNullElse(bind, "127.0.0.1");
    port = requireNonNullElse(port, 15_890);
    heartbeat = requireNonNullElse(heartbeat, Duration.ofSeconds(10));
    Range.check("port", port, 0, 65_535);
    if (heartbeat.toMillis() < 100 || heartbeat.toHours() >= 1) {
      throw new IllegalArgumentException("heartbeat must be from 100ms to under 1h");
    }
    if (secret == null || secret.isBlank()) {
      throw new IllegalArgumentException("needs a secret, the same on every node");
    }
    if (secret.length() < SHORTEST_SECRET) {
      throw new IllegalArgumentException(
          "secret must have 16 or more characters; `openssl rand -hex 32` makes a good one");
    }
    if (address == null && Set.of("0.0.0.0", "::").contains(bind)) {
      throw new IllegalArgumentException(
          "bind is " + bind + ", so cluster.address must say where other nodes reach this one");
    }
    Stream.ofNullable(address).forEach(one -> check("address", one));
    mgr.forEach(one -> check("mgr", one));
  }

  private static void check(String key, String address) {
    try {
      InetSocketAddress unused = parse(address);
    } catch (IllegalArgumentException wrong) {
      throw new IllegalArgumentException(key + " must be HOST:PORT, not '" + address + "'", wrong);
    }
  }

  /** Parses {@code HOST:PORT} without resolving the host. */
  public static InetSocketAddress parse(String address) {
    Matcher parts = ADDRESS.matcher(address.strip());
    if (!parts.matches()) {
      throw new IllegalArgumentException("not HOST:PORT");
    }
    return InetSocketAddress.createUnresolved(
        requireNonNullElse(parts.group(1), parts.group(2)), Integer.parseInt(parts.group(3)));
  }

  /** The address that other nodes are given, once the port is open. */
  public String addressAt(int openPort) {
    return requireNonNullElse(
        address, (bind.contains(":") ? "[" + bind + "]" : bind) + ":" + openPort);
  }
}
