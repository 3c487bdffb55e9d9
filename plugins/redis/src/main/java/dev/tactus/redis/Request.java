package dev.tactus.redis;

import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.util.JedisClusterCRC16;

/** One command on its way through a {@link RequestLine}. */
final class Request {
  /** What it may do if its connection breaks before the answer. */
  enum Repeat {
    /** It is sent again, unless that would let it see a later write. */
    READ,
    /** It is sent again. */
    IDEMPOTENT,
    NEVER
  }

  final int slot;
  final Repeat repeat;
  final long bytes;
  final long madeNanos = System.nanoTime();
  final CompletableFuture<@Nullable Object> reply = new CompletableFuture<>();
  private final Function<Set<Script>, CommandArguments> command;

  private Request(
      byte[] key,
      Repeat repeat,
      List<byte[]> arguments,
      Function<Set<Script>, CommandArguments> command) {
    this.slot = JedisClusterCRC16.getSlot(key);
    this.repeat = repeat;
    this.bytes = arguments.stream().mapToLong(argument -> argument.length).sum();
    this.command = command;
  }

  static Request script(Script script, Repeat repeat, List<byte[]> keys, List<byte[]> arguments) {
    return new Request(
        keys.get(0), repeat, arguments, sent -> script.command(sent.add(script), keys, arguments));
  }

  /** A command of a game's, which goes to the node that has {@code key}. */
  static Request plain(byte[] key, List<byte[]> words) {
    return new Request(
        key,
        Repeat.NEVER,
        words,
        sent ->
            new CommandArguments(() -> words.get(0)).addObjects(words.subList(1, words.size())));
  }

  /** Adds its script, if any, to those whose source this pipeline has {@code sent}. */
  CommandArguments command(Set<Script> sent) {
    return command.apply(sent);
  }
}
