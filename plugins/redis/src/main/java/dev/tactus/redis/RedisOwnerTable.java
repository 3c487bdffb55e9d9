package dev.tactus.redis;

import dev.tactus.redis.ScriptCall.Reply;
import dev.tactus.spi.cluster.OwnerTable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The owner table. Its keys are in the journal's shards and share the journal's pipeline, and its
 * leases have a pipeline of their own. Stages fail with an {@link java.io.IOException}.
 */
final class RedisOwnerTable implements OwnerTable {
  private static final Script OWNERS =
      Script.load("memory.lua", "journal/index.lua", "journal/owners.lua");

  private final JournalKeys keys;
  private final Pipeline pipeline;
  private final MatchWriters writers;
  private final Leases leases;
  private final Presence presence;

  RedisOwnerTable(
      JournalKeys keys, Pipeline pipeline, MatchWriters writers, Leases leases, Presence presence) {
    this.keys = keys;
    this.pipeline = pipeline;
    this.writers = writers;
    this.leases = leases;
    this.presence = presence;
  }

  @Override
  public CompletionStage<Map<String, Long>> acquire(Lease lease, boolean barsLapsed) {
    return presence.announce(lease.node()).thenCompose(ready -> leases.acquire(lease, barsLapsed));
  }

  @Override
  public CompletionStage<Renewal> renew(Lease lease, boolean barsLapsed, boolean takesFailovers) {
    return leases.renew(lease, barsLapsed, takesFailovers);
  }

  @Override
  public CompletionStage<Optional<String>> leaseHolder(int serverId) {
    return leases.holder(serverId);
  }

  @Override
  public CompletionStage<Boolean> barIfDisconnected(String node) {
    return leases.barIfDisconnected(node);
  }

  @Override
  public CompletionStage<Void> bar(String node) {
    return leases.bar(node);
  }

  @Override
  public CompletionStage<Map<String, Owner>> fence(String node) {
    List<CompletableFuture<Reply>> shards =
        IntStream.range(0, JournalKeys.SHARDS)
            .mapToObj(shard -> call(shard, "fence").with(node).submit(pipeline))
            .toList();
    return CompletableFuture.allOf(shards.toArray(CompletableFuture<?>[]::new))
        .thenApply(
            all -> {
              Map<String, Owner> owned = new LinkedHashMap<>();
              for (CompletableFuture<Reply> shard : shards) {
                Reply reply = shard.join();
                for (int i = 0; i < reply.size(); i += 2) {
                  owned.put(reply.text(i), ownerIn(reply.list(i + 1)).orElseThrow());
                }
              }
              return owned;
            });
  }

  @Override
  public CompletionStage<Void> forget(String node) {
    return leases.forget(node);
  }

  @Override
  public CompletionStage<Optional<Owner>> owner(String key) {
    return run("owner", key).thenApply(RedisOwnerTable::ownerIn);
  }

  @Override
  public CompletionStage<Optional<Owner>> claim(
      String key, @Nullable Owner from, String node, String value) {
    boolean isForSelf = node.equals(writers.self());
    String fromNode = from == null ? "" : from.node();
    String fromEpoch = from == null ? "" : Long.toString(from.epoch());
    return run("claim", key, fromNode, fromEpoch, node, value)
        .thenApply(
            reply -> {
              Optional<Owner> owner = ownerIn(reply);
              if (isForSelf && owner.isPresent() && owner.get().node().equals(node)) {
                JournalKeys.gameIdOf(key).ifPresent(id -> takeOver(id, owner.get(), reply));
              }
              return owner;
            });
  }

  private void takeOver(long gameId, Owner owner, Reply reply) {
    boolean isNew = reply.number(3) == 1;
    MatchWriter.End end =
        new MatchWriter.End((int) reply.number(4), reply.number(5), reply.number(6));
    writers.onClaimed(gameId, owner.node(), owner.epoch(), end, isNew);
  }

  @Override
  public CompletionStage<Optional<Owner>> release(String key, Owner from) {
    return run("release", key, from.node(), from.epoch()).thenApply(RedisOwnerTable::ownerIn);
  }

  @Override
  public CompletionStage<Optional<Owner>> subscribe(String key, String subscriber, long version) {
    return run("subscribe", key, subscriber, version).thenApply(RedisOwnerTable::ownerIn);
  }

  @Override
  public CompletionStage<Void> unsubscribe(String key, String subscriber, long version) {
    return run("unsubscribe", key, subscriber, version).thenAccept(done -> {});
  }

  @Override
  public CompletionStage<Map<String, Long>> subscribers(String key) {
    return run("subscribers", key).thenApply(Reply::numbersByName);
  }

  private CompletableFuture<Reply> run(String operation, String key, Object... arguments) {
    return call(JournalKeys.shardOf(key), operation).with(key).with(arguments).submit(pipeline);
  }

  private ScriptCall call(int shard, String operation) {
    return new ScriptCall(OWNERS, keys.base(shard), keys.ownerIndex(shard)).with(operation);
  }

  private static Optional<Owner> ownerIn(Reply reply) {
    return reply.size() == 0
        ? Optional.empty()
        : Optional.of(new Owner(reply.text(0), reply.number(1), reply.text(2)));
  }
}
