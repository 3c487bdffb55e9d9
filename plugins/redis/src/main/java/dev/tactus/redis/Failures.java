package dev.tactus.redis;

import dev.tactus.api.TactusException;
import java.io.IOException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;

/** What Jedis's failures mean, and what callers are told of them. */
final class Failures {
  /** These match as whole words, because BUSYGROUP and BUSYKEY are a command's own fault. */
  private static final Pattern PASSING =
      Pattern.compile(
          "(LOADING|CLUSTERDOWN|TRYAGAIN|BUSY|MASTERDOWN|READONLY|OOM|MISCONF|NOREPLICAS"
              + "|ERR max number of clients)\\b");

  private static final Pattern FORBIDDEN = Pattern.compile("NOPERM|ERR unknown command");

  private Failures() {}

  /** Finds the underlying failure, which Jedis wraps or keeps as a suppressed one. */
  static Throwable rootOf(Throwable failure) {
    if (failure instanceof RequestFailure && failure.getCause() != null) {
      return rootOf(failure.getCause());
    }
    if (!(failure instanceof JedisException) || failure instanceof JedisDataException) {
      return failure;
    }
    if (failure.getCause() != null) {
      return rootOf(failure.getCause());
    }
    return failure.getSuppressed().length > 0 ? rootOf(failure.getSuppressed()[0]) : failure;
  }

  /** Whether the failure may end by itself, unlike a wrong password or a bad command. */
  static boolean mayPass(Throwable root) {
    if (root instanceof JedisDataException) {
      return PASSING.matcher(String.valueOf(root.getMessage())).lookingAt();
    }
    return !(root instanceof SSLHandshakeException);
  }

  /** Whether Redis hides the command from this user, as hosted ones do with some. */
  static boolean isForbidden(JedisDataException refusal) {
    return FORBIDDEN.matcher(String.valueOf(refusal.getMessage())).lookingAt();
  }

  /** Runs work that uses Jedis, and turns Jedis's unchecked failures into an IOException. */
  static <T extends @Nullable Object> T checked(Supplier<T> work) throws IOException {
    try {
      return work.get();
    } catch (JedisException failure) {
      throw new IOException("Redis: " + rootOf(failure).getMessage(), failure);
    }
  }

  /** Blocks for a stage of a {@link Pipeline}, which ends every stage within its timeouts. */
  static <T extends @Nullable Object> T await(CompletionStage<T> stage) throws IOException {
    try {
      return stage.toCompletableFuture().join();
    } catch (CompletionException failure) {
      throw failure.getCause() instanceof IOException cause ? cause : new IOException(failure);
    }
  }

  static TactusException away() {
    return new TactusException(503, "redis_away", "Redis can't be used just now.");
  }
}
