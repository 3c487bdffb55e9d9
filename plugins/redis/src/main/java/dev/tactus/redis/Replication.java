package dev.tactus.redis;

import dev.tactus.redis.RequestFailure.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Connection;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisDataException;

/**
 * Holds back a lane's replies until a replica has all that their primary had done by then. Reads
 * wait too, since they may show another node's write. Only the lane's thread uses it.
 */
final class Replication {
  private static final Duration INFO_LIFETIME = Duration.ofMillis(100);

  /**
   * For this many timeouts, a primary whose last replica has left is not used. The replica may have
   * left because it was promoted, and then what the old primary accepts is lost.
   */
  private static final int TIMEOUTS_BEFORE_GOING_ALONE = 15;

  /**
   * From Redis 7.2, WAIT covers only the connection's own writes, so each batch ends with one. It
   * leaves no key, and works at maxmemory because it begins with a delete.
   */
  private static final Script EMPTY_WRITE =
      new Script(
          "redis.call('DEL', KEYS[1]) redis.call('SET', KEYS[1], '') redis.call('DEL', KEYS[1])");

  /** One with no port is a client that copies a snapshot, as a backup does. */
  private static final Pattern ONLINE_REPLICA = Pattern.compile("port=[1-9]\\d*,state=online");

  private enum Replicas {
    NONE,
    ONLINE,
    MISSING
  }

  private final Duration timeout;
  private final Logger log;
  private Replicas replicas = Replicas.NONE;
  private String replicationId = "";
  private long askedNanos;
  private long missingSinceNanos;
  private boolean isWaitForbidden;

  Replication(Duration timeout, Logger log) {
    this.timeout = timeout;
    this.log = log;
  }

  /** Throws if nothing should be sent on this connection now. */
  void check(Connection connection, boolean isNewConnection) {
    if (isNewConnection || System.nanoTime() - askedNanos > INFO_LIFETIME.toNanos()) {
      update(connection, RedisInfo.ask(connection, "replication"));
    }
    if (replicas == Replicas.MISSING && !isWaitForbidden) {
      confirm(RoundTrip.of(connection, List.of(waitCommand()), timeout).get(0));
    }
  }

  /** It changes when Redis restarts or fails over, and is empty if Redis forbids INFO. */
  String id() {
    return replicationId;
  }

  private void update(Connection connection, RedisInfo info) {
    if (info.get("role").equals("slave")) {
      throw new RequestFailure(Kind.AWAY, "it is a READONLY replica");
    }
    askedNanos = System.nanoTime();
    boolean isPromoted =
        !info.get("master_replid").equals(replicationId)
            && !info.get("master_replid2").matches("0*");
    replicationId = info.get("master_replid");
    if (info.fields().values().stream().anyMatch(ONLINE_REPLICA.asPredicate())) {
      replicas = Replicas.ONLINE;
    } else if (isPromoted) {
      replicas = Replicas.NONE;
    } else if (replicas == Replicas.ONLINE) {
      replicas = Replicas.MISSING;
      missingSinceNanos = askedNanos;
    } else if (replicas == Replicas.MISSING
        && askedNanos - missingSinceNanos > timeout.toNanos() * TIMEOUTS_BEFORE_GOING_ALONE) {
      replicas = Replicas.NONE;
      log.warn(
          "Redis at {} has no replica left, so writes are acknowledged without one until one is back",
          connection.getHostAndPort());
    }
  }

  /**
   * Sends a batch, and gives its replies once a replica has confirmed it.
   *
   * @param spareKey gives an unused key in one of the batch's slots, or null if it has none
   */
  List<Object> exchange(
      Connection connection,
      List<CommandArguments> commands,
      Supplier<byte @Nullable []> spareKey) {
    if (replicas == Replicas.NONE || isWaitForbidden) {
      return RoundTrip.of(connection, commands, timeout);
    }
    List<CommandArguments> all = new ArrayList<>(commands);
    byte[] key = spareKey.get();
    if (key != null) {
      all.add(EMPTY_WRITE.command(true, List.of(key), List.of()));
    }
    all.add(waitCommand());
    List<Object> replies = RoundTrip.of(connection, all, timeout);
    confirm(replies.get(all.size() - 1));
    return replies.subList(0, commands.size());
  }

  /** It gives up before the socket does, so that the cause can be named. */
  private CommandArguments waitCommand() {
    return new CommandArguments(Protocol.Command.WAIT)
        .add(1)
        .add(Math.max(1, timeout.toMillis() / 2));
  }

  private void confirm(Object reply) {
    if (reply instanceof JedisDataException refusal) {
      if (!Failures.isForbidden(refusal)) {
        throw refusal;
      }
      isWaitForbidden = true;
      log.error("Redis forbids WAIT, so a failover can lose writes: {}", refusal.getMessage());
    } else if (reply.equals(0L)) {
      throw new RequestFailure(Kind.UNREPLICATED, "no replica confirms its writes");
    }
  }
}
