package dev.tactus.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.exceptions.JedisNoScriptException;

/**
 * A Lua script for Redis, which forgets its scripts at a restart or a failover. Safe on any thread.
 */
final class Script {
  private final byte[] source;
  private final byte[] sha;

  Script(String source) {
    this.source = source.getBytes(UTF_8);
    try {
      this.sha =
          HexFormat.of()
              .formatHex(MessageDigest.getInstance("SHA-1").digest(this.source))
              .getBytes(UTF_8);
    } catch (GeneralSecurityException impossible) {
      throw new AssertionError("every JVM has SHA-1", impossible);
    }
  }

  /** Joins these resources of this package into one script. */
  static Script load(String... names) {
    StringBuilder source = new StringBuilder();
    for (String name : names) {
      try (InputStream text = requireNonNull(Script.class.getResourceAsStream(name), name)) {
        source.append(new String(text.readAllBytes(), UTF_8));
      } catch (IOException unreadable) {
        throw new UncheckedIOException(unreadable);
      }
    }
    return new Script(source.toString());
  }

  /** Blocks for the reply: a {@code byte[]}, a {@code Long}, null, or a list of these. */
  @Nullable Object run(UnifiedJedis client, List<byte[]> keys, List<byte[]> arguments) {
    try {
      return client.evalsha(sha, keys, arguments);
    } catch (JedisNoScriptException forgotten) {
      return client.eval(source, keys, arguments);
    }
  }

  /**
   * The call, for a pipeline. Send the first on each connection {@code withSource}, so that it
   * doesn't fail with NOSCRIPT while the commands behind it run.
   */
  CommandArguments command(boolean withSource, List<byte[]> keys, List<byte[]> arguments) {
    CommandArguments command =
        withSource
            ? new CommandArguments(Protocol.Command.EVAL).add(source)
            : new CommandArguments(Protocol.Command.EVALSHA).add(sha);
    return command.add(keys.size()).keys(keys).addObjects(arguments);
  }
}
