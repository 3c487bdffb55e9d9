package dev.tactus.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tactus.api.TactusException;
import dev.tactus.spi.store.GroupId;
import java.time.InstantSource;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import redis.clients.jedis.util.JedisClusterCRC16;

/**
 * Calls the store's scripts. A group lives in the bucket of its name, with that bucket's indexes,
 * and a bucket is one Redis Cluster slot. So a write changes a group and its indexes atomically,
 * and a listing asks every bucket. Safe on any thread.
 */
final class Buckets {
  /** Part of the keys' format. */
  static final int COUNT = 64;

  private final Script reads =
      Script.load("store-version.lua", "store-bucket.lua", "store-read.lua");
  private final Script writes =
      Script.load("store-version.lua", "memory.lua", "store-bucket.lua", "store-write.lua");
  private final List<List<byte[]>> keys;
  private final Pipeline pipeline;
  private final LossGuard guard;
  private final InstantSource clock;

  Buckets(Settings settings, Pipeline pipeline, LossGuard guard, InstantSource clock) {
    this.guard = guard;
    this.keys =
        IntStream.range(0, COUNT)
            .mapToObj(bucket -> base(settings, bucket))
            .map(base -> List.of((base + "version").getBytes(UTF_8), base.getBytes(UTF_8)))
            .toList();
    this.pipeline = pipeline;
    this.clock = clock;
  }

  static int of(GroupId group) {
    CRC32 hash = new CRC32();
    hash.update(group.name().getBytes(UTF_8));
    return (int) (hash.getValue() % COUNT);
  }

  /** Begins all of a bucket's keys. */
  static String base(Settings settings, int bucket) {
    return settings.key("{store" + bucket + "}:");
  }

  static int slotOf(int bucket) {
    return JedisClusterCRC16.getSlot("store" + bucket);
  }

  /** How the scripts name the groups of one namespace and scope. */
  static String space(String namespace, GroupId.Scope scope) {
    return namespace.replace("%", "%25").replace(":", "%3A")
        + ":"
        + scope.name().toLowerCase(Locale.ROOT);
  }

  static String name(GroupId group) {
    return space(group.namespace(), group.scope()) + ":" + group.name();
  }

  static GroupId group(String name) {
    String[] parts = name.split(":", 3);
    return new GroupId(
        parts[0].replace("%3A", ":").replace("%25", "%"),
        GroupId.Scope.valueOf(parts[1].toUpperCase(Locale.ROOT)),
        parts[2]);
  }

  long now() {
    return clock.millis();
  }

  CompletableFuture<Fields> read(int bucket, String operation, Object... arguments) {
    return send(reads, bucket, operation, List.of(arguments));
  }

  CompletableFuture<Fields> write(
      StoreWriter writer, int bucket, String operation, List<?> arguments) {
    return send(writes, bucket, operation, withWriter(writer, arguments))
        .thenApply(Buckets::unlessFenced);
  }

  CompletableFuture<List<Fields>> readAll(String operation, Object... arguments) {
    return sendToAll(reads, operation, List.of(arguments));
  }

  CompletableFuture<Void> writeAll(StoreWriter writer, String operation, Object... arguments) {
    return sendToAll(writes, operation, withWriter(writer, List.of(arguments)))
        .thenAccept(replies -> replies.forEach(Buckets::unlessFenced));
  }

  private static List<Object> withWriter(StoreWriter writer, List<?> arguments) {
    return Stream.<Object>concat(Stream.of(writer.node(), writer.term()), arguments.stream())
        .toList();
  }

  private static Fields unlessFenced(Fields reply) {
    if (reply.startsWith("fenced")) {
      throw new TactusException(503, "fenced", "This node has been replaced, and may not write.");
    }
    return reply;
  }

  private CompletableFuture<Fields> send(
      Script script, int bucket, String operation, List<?> arguments) {
    Request request = request(script, bucket, operation, arguments);
    pipeline.submit(List.of(request));
    return replyTo(request, bucket);
  }

  private CompletableFuture<List<Fields>> sendToAll(
      Script script, String operation, List<?> arguments) {
    List<Request> requests =
        IntStream.range(0, COUNT)
            .mapToObj(bucket -> request(script, bucket, operation, arguments))
            .toList();
    pipeline.submit(requests);
    List<CompletableFuture<Fields>> replies =
        IntStream.range(0, COUNT)
            .mapToObj(bucket -> replyTo(requests.get(bucket), bucket))
            .toList();
    return CompletableFuture.allOf(replies.toArray(CompletableFuture<?>[]::new))
        .thenApply(all -> replies.stream().map(CompletableFuture::join).toList());
  }

  private CompletableFuture<Fields> replyTo(Request request, int bucket) {
    return request
        .reply(RequestFailure::toTactusException)
        .thenApply(
            reply -> {
              try {
                return new Fields(guard.resultOf(bucket, ScriptCall.Reply.of(reply)).texts());
              } catch (RequestFailure loss) {
                throw loss.toTactusException();
              }
            });
  }

  private Request request(Script script, int bucket, String operation, List<?> arguments) {
    KnownVersions.Version known = guard.known(bucket);
    return Request.script(
        script,
        script == reads ? Request.Repeat.READ : Request.Repeat.IDEMPOTENT,
        keys.get(bucket),
        Stream.concat(Stream.of(known.era(), known.writes(), operation, now()), arguments.stream())
            .map(word -> word.toString().getBytes(UTF_8))
            .toList());
  }
}
