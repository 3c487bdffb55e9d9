package dev.tactus.redis;

import dev.tactus.redis.ScriptCall.Reply;
import dev.tactus.spi.cluster.OwnerTable.Lease;
import dev.tactus.spi.cluster.OwnerTable.Renewal;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import redis.clients.jedis.util.JedisClusterCRC16;

/** Calls the script that keeps the nodes' leases. Safe on any thread, and never blocks. */
final class Leases {
  private static final String HASH_TAG = "{leases}";
  private static final Script LEASES = Script.load("journal/leases.lua");

  /** The slot of all the leases' keys. */
  static final int SLOT = JedisClusterCRC16.getSlot(HASH_TAG);

  private final String base;
  private final String channelPrefix;
  private final Pipeline pipeline;

  /** Nothing else may use the pipeline, or a renewal could wait behind a backlog of writes. */
  Leases(Settings settings, Pipeline pipeline) {
    this.base = settings.key(HASH_TAG + ":");
    this.channelPrefix = settings.key("node:");
    this.pipeline = pipeline;
  }

  /** The channel whose subscriber shows that this node is connected. */
  String channelOf(String node) {
    return channelPrefix + node;
  }

  CompletableFuture<Map<String, Long>> acquire(Lease lease, boolean barsLapsed) {
    long millis = lease.length().toMillis();
    return run("acquire", lease.node(), lease.serverId(), lease.cluster(), millis, barsLapsed)
        .thenApply(Reply::numbersByName);
  }

  CompletableFuture<Renewal> renew(Lease lease, boolean barsLapsed, boolean takesFailovers) {
    return run("renew", lease.node(), lease.length().toMillis(), barsLapsed, takesFailovers)
        .thenApply(
            reply -> new Renewal(isTrue(reply), reply.list(1).texts(), reply.list(2).texts()));
  }

  CompletableFuture<Optional<String>> holder(int serverId) {
    return run("holder", serverId).thenApply(reply -> reply.texts().stream().findFirst());
  }

  CompletableFuture<Boolean> barIfDisconnected(String node) {
    return run("bar_if_disconnected", node).thenApply(Leases::isTrue);
  }

  CompletableFuture<Void> bar(String node) {
    return run("bar", node).thenAccept(done -> {});
  }

  CompletableFuture<Void> barAll() {
    return run("bar_all").thenAccept(done -> {});
  }

  CompletableFuture<Void> forget(String node) {
    return run("forget", node).thenAccept(done -> {});
  }

  /** False only if the leases' primary says that the node's channel has no subscriber. */
  CompletableFuture<Boolean> isConnected(String node) {
    return run("is_connected", node).thenApply(Leases::isTrue);
  }

  private CompletableFuture<Reply> run(String operation, Object... arguments) {
    return new ScriptCall(LEASES, base, base + "deadlines")
        .with(operation, channelPrefix)
        .with(arguments)
        .submit(pipeline);
  }

  private static boolean isTrue(Reply reply) {
    return Boolean.parseBoolean(reply.text(0));
  }
}
