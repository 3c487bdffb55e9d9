package dev.tactus.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.exceptions.JedisRedirectionException;
import redis.clients.jedis.util.JedisClusterCRC16;

/** One command on its way through a {@link Pipeline}. One lane has it at a time. */
final class Request {
  /** What happens if its connection breaks before the reply. */
  enum Repeat {
    /** It is sent again, unless that would let it see a later write. */
    READ,
    /** It is sent again. */
    IDEMPOTENT,
    /** It fails. */
    NEVER
  }

  final int slot;
  final Repeat repeat;
  final @Nullable Script script;
  final long bytes;
  final long madeNanos = System.nanoTime();

  /** Whether it counts towards {@code max_waiting}. One request of an operation does, per lane. */
  boolean isCounted;

  int tries;

  /** Where Redis sent it at its last try. */
  @Nullable JedisRedirectionException redirect;

  private final List<byte[]> keys;
  private final List<byte[]> words;
  private final CompletableFuture<@Nullable Object> reply = new CompletableFuture<>();

  private Request(@Nullable Script script, Repeat repeat, List<byte[]> keys, List<byte[]> words) {
    this.slot = JedisClusterCRC16.getSlot(keys.get(0));
    this.repeat = repeat;
    this.script = script;
    this.bytes = words.stream().mapToLong(word -> word.length).sum();
    this.keys = keys;
    this.words = words;
  }

  static Request script(Script script, Repeat repeat, List<byte[]> keys, List<byte[]> arguments) {
    return new Request(script, repeat, keys, arguments);
  }

  /** A game's command, which goes to the primary that has {@code key}. */
  static Request plain(byte[] key, List<byte[]> words) {
    return new Request(null, Repeat.NEVER, List.of(key), words);
  }

  /** If its script isn't among the {@code loaded} ones, it sends the source and adds it to them. */
  CommandArguments command(Set<Script> loaded) {
    return script == null
        ? new CommandArguments(() -> words.get(0)).addObjects(words.subList(1, words.size()))
        : script.command(loaded.add(script), keys, words);
  }

  /** Redis's reply, or the exception that {@code translate} makes of a failure. */
  CompletableFuture<@Nullable Object> reply(Function<RequestFailure, Exception> translate) {
    return reply.exceptionally(
        failure -> {
          throw new CompletionException(translate.apply((RequestFailure) failure));
        });
  }

  /** Blocks for Redis's reply, or throws the {@link RequestFailure}. */
  @Nullable Object await() {
    try {
      return reply.join();
    } catch (CompletionException failure) {
      throw (RequestFailure) requireNonNull(failure.getCause());
    }
  }

  /** An unused key in this request's slot, or null for a game's command. */
  byte @Nullable [] spareKey() {
    return script == null ? null : (new String(keys.get(0), UTF_8) + ":spare").getBytes(UTF_8);
  }

  void complete(@Nullable Object value) {
    reply.complete(value);
  }

  void fail(RequestFailure failure) {
    reply.completeExceptionally(failure);
  }

  boolean isDone() {
    return reply.isDone();
  }
}
