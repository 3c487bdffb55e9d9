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
   * For this many timeouts, a Redis that may have been replaced is not used, since what it accepts
   * would be lost. That is a primary whose last replica has left, perhaps to be promoted; and after
   * a failover, any Redis but the new primary and its successors.
   */
  private static final int TIMEOUTS_OF_DOUBT = 15;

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
  private long goesAloneNanos;
  private long failoverSettledNanos = System.nanoTime();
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
    long now = System.nanoTime();
    String id = info.get("master_replid");
    String formerId = info.get("master_replid2");
    boolean isAnother = !id.equals(replicationId);
    boolean isSuccessor = isAnother && formerId.equals(replicationId);
    if (isAnother && !isSuccessor && now - failoverSettledNanos < 0) {
      throw new RequestFailure(Kind.AWAY, "it has been replaced in a failover");
    }
    if (isSuccessor && replicas != Replicas.NONE) {
      failoverSettledNanos = now + timeout.toNanos() * TIMEOUTS_OF_DOUBT;
    }
    askedNanos = now;
    replicationId = id;
    if (info.fields().values().stream().anyMatch(ONLINE_REPLICA.asPredicate())) {
      replicas = Replicas.ONLINE;
    } else if (isAnother && !formerId.matches("0*")) {
      replicas = Replicas.NONE; // It has been promoted, and has had no replica since.
    } else if (replicas == Replicas.ONLINE) {
      replicas = Replicas.MISSING;
      goesAloneNanos = now + timeout.toNanos() * TIMEOUTS_OF_DOUBT;
    } else if (replicas == Replicas.MISSING && now - goesAloneNanos > 0) {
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
