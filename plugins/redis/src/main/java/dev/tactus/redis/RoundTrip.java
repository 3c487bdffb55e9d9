package dev.tactus.redis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Connection;
import redis.clients.jedis.args.Rawable;
import redis.clients.jedis.exceptions.JedisConnectionException;

/**
 * Sends a batch of commands on one connection, and reads their replies. It also times the sending,
 * because Jedis's timeout covers only reads: a write to a frozen or vanished Redis would block for
 * as long as TCP keeps trying.
 */
final class RoundTrip {
  /** A batch of this size fits the socket's buffer, so sending it never blocks. */
  private static final long UNWATCHED_BYTES = 8 << 10;

  private static final long BYTES_A_TIMEOUT = 8 << 20;

  private RoundTrip() {}

  /** Gives a reply for each command, with Redis's errors among them as exceptions. */
  static List<Object> of(Connection connection, List<CommandArguments> commands, Duration timeout) {
    CompletableFuture<Boolean> sent = new CompletableFuture<>();
    long bytes = sizeOf(commands);
    if (bytes > UNWATCHED_BYTES) {
      sent.completeOnTimeout(
              false, timeout.toMillis() * (1 + bytes / BYTES_A_TIMEOUT), MILLISECONDS)
          .thenAccept(inTime -> cutUnless(inTime, connection));
    }
    try {
      // Stop once the connection is cut, or Jedis would reconnect for the next command.
      commands.stream().takeWhile(next -> !sent.isDone()).forEach(connection::sendCommand);
      connection.getMany(0); // This is Jedis's only public way to flush.
      if (sent.complete(true)) {
        return connection.getMany(commands.size());
      }
    } catch (RuntimeException | OutOfMemoryError failure) {
      connection.setBroken(); // Otherwise the next batch would read this one's replies.
      sent.complete(true);
      if (sent.join()) {
        throw failure;
      }
    }
    connection.setBroken();
    throw new JedisConnectionException(new SocketTimeoutException("Write timed out"));
  }

  private static long sizeOf(List<CommandArguments> commands) {
    long bytes = 0;
    for (CommandArguments command : commands) {
      for (Rawable word : command) {
        bytes += word.getRaw().length;
      }
    }
    return bytes;
  }

  private static void cutUnless(boolean inTime, Connection connection) {
    try {
      if (!inTime) {
        connection.forceDisconnect();
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
