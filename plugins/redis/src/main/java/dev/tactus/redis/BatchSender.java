package dev.tactus.redis;

import dev.tactus.redis.RequestFailure.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Connection;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisAskDataException;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisMovedDataException;
import redis.clients.jedis.exceptions.JedisNoScriptException;
import redis.clients.jedis.exceptions.JedisRedirectionException;

/** Sends one lane's batches to its primary, and answers their requests. It blocks that lane. */
final class BatchSender {
  /** Enough for a MOVED, an ASK and one broken connection. */
  private static final int MOST_TRIES = 4;

  private final String job;
  private final HostAndPort primary;
  private final Primaries primaries;
  private final LossGuard guard;
  private final Replication replication;
  private final Settings settings;
  private final Logger log;

  /** The scripts whose source has been sent on {@link #lastConnection}. */
  private final Set<Script> loaded = new HashSet<>();

  private @Nullable Connection lastConnection;

  /** The replication id of the Redis whose data the guard has checked last. */
  private String verifiedId = "";

  /** What went wrong in the last batch, if anything did. */
  private @Nullable RequestFailure trouble;

  BatchSender(
      String job,
      HostAndPort primary,
      Primaries primaries,
      LossGuard guard,
      Settings settings,
      Logger log) {
    this.guard = guard;
    this.replication = new Replication(settings.timeout(), log);
    this.job = job;
    this.primary = primary;
    this.primaries = primaries;
    this.settings = settings;
    this.log = log;
  }

  /**
   * Completes or fails each request, except those that are to be sent again. It never throws.
   *
   * @return false if the primary couldn't be reached, so that another may have its slots now
   */
  boolean send(List<Request> batch) {
    RequestFailure loss = guard.loss();
    if (loss != null) {
      batch.forEach(request -> request.fail(loss));
    }
    List<Request> requests = loss == null ? failOverdue(batch) : List.of();
    if (requests.isEmpty()) {
      return true;
    }
    requests.forEach(request -> request.tries++);
    boolean wasSent = false;
    try (Connection connection = primaries.connectionTo(primary)) {
      prepare(connection);
      wasSent = true;
      answer(requests, exchange(connection, requests));
      if (requests.stream().anyMatch(this::contradictsSlotMap)) {
        primaries.onSlotMoved(connection);
      }
      return true;
    } catch (IOException | RuntimeException | Error cause) {
      recover(
          requests,
          wasSent,
          cause instanceof RequestFailure failure ? failure : new RequestFailure(Kind.AWAY, cause));
      return false;
    }
  }

  /**
   * After trouble, fails the requests that have waited for a whole timeout, and gives the others.
   * Otherwise a backlog for a silent Redis would cost a timeout for each batch.
   */
  private List<Request> failOverdue(List<Request> requests) {
    RequestFailure failure = trouble;
    if (failure == null) {
      return requests;
    }
    long oldest = System.nanoTime() - settings.timeout().toNanos();
    requests.stream()
        .filter(request -> request.madeNanos - oldest <= 0)
        .forEach(request -> request.fail(failure));
    return requests.stream().filter(request -> !request.isDone()).toList();
  }

  /** Throws if the connection mustn't be used. It may lead to another Redis than the last one. */
  @SuppressWarnings("ReferenceEquality")
  private void prepare(Connection connection) {
    boolean isNew = connection != lastConnection;
    replication.check(connection, isNew);
    String id = replication.id();
    if (id.isEmpty() ? isNew : !id.equals(verifiedId)) {
      guard.verify(connection, slot -> primaries.primaryOf(slot).equals(primary));
      verifiedId = id;
    }
    if (isNew) {
      loaded.clear();
      lastConnection = connection;
    }
  }

  /** Gives one reply for each request. */
  private List<@Nullable Object> exchange(Connection connection, List<Request> requests) {
    // Sending all sources or none keeps a new script from overtaking one that Redis has forgotten.
    if (requests.stream().anyMatch(this::needsSource)) {
      loaded.clear();
    }
    List<CommandArguments> commands = new ArrayList<>();
    for (Request request : requests) {
      if (isAskedHere(request)) {
        commands.add(new CommandArguments(Protocol.Command.ASKING));
      }
      commands.add(request.command(loaded));
    }
    Iterator<Object> all =
        replication.exchange(connection, commands, requests.get(0)::spareKey).iterator();
    List<@Nullable Object> replies = new ArrayList<>();
    for (Request request : requests) {
      if (isAskedHere(request)) {
        all.next();
      }
      replies.add(all.next());
    }
    return replies;
  }

  private boolean needsSource(Request request) {
    return request.script != null && !loaded.contains(request.script);
  }

  private boolean isAskedHere(Request request) {
    return request.redirect instanceof JedisAskDataException ask
        && ask.getTargetNode().equals(primary);
  }

  private boolean contradictsSlotMap(Request request) {
    return request.redirect instanceof JedisMovedDataException moved
        && !moved.getTargetNode().equals(primaries.primaryOf(request.slot));
  }

  private void answer(List<Request> requests, List<@Nullable Object> replies) {
    boolean[] isResent = chooseResends(requests, replies);
    boolean isHealthy = true;
    for (int i = 0; i < requests.size(); i++) {
      Request request = requests.get(i);
      Object reply = replies.get(i);
      request.redirect = reply instanceof JedisRedirectionException redirect ? redirect : null;
      if (!(reply instanceof JedisDataException error)) {
        request.complete(reply);
      } else if (isResent[i]) {
        loaded.remove(request.script); // Redis has forgotten it, or has not read its source.
      } else if (request.script == null && request.redirect == null && !Failures.mayPass(error)) {
        request.fail(new RequestFailure(Kind.REJECTED, error));
      } else {
        isHealthy = false;
        loaded.clear();
        request.fail(noteTrouble(new RequestFailure(Kind.AWAY, error)));
      }
    }
    if (isHealthy && trouble != null) {
      trouble = null;
      log.info("{} answers again, for the {}", place(), job);
    }
  }

  /**
   * A request that was redirected, or whose script was missing, has not run. It is sent again
   * unless a later request of its slot has run, since the two would then change places.
   */
  private static boolean[] chooseResends(List<Request> requests, List<@Nullable Object> replies) {
    boolean[] isResent = new boolean[requests.size()];
    Set<Integer> ranLater = new HashSet<>();
    for (int i = requests.size() - 1; i >= 0; i--) {
      Request request = requests.get(i);
      Object reply = replies.get(i);
      if (reply instanceof JedisRedirectionException
          || (reply instanceof JedisNoScriptException && request.script != null)) {
        isResent[i] = request.tries < MOST_TRIES && !ranLater.contains(request.slot);
      } else {
        ranLater.add(request.slot);
      }
    }
    return isResent;
  }

  /** After a failed connection, it leaves unanswered only the requests that are safe to resend. */
  private void recover(List<Request> requests, boolean wasSent, RequestFailure failure) {
    noteTrouble(failure);
    lastConnection = null;
    Set<Integer> writtenLater = new HashSet<>();
    for (int i = requests.size() - 1; i >= 0; i--) {
      Request request = requests.get(i);
      boolean isRepeatable =
          switch (request.repeat) {
            case READ -> !writtenLater.contains(request.slot);
            case IDEMPOTENT -> true;
            case NEVER -> false;
          };
      if (request.repeat != Request.Repeat.READ) {
        writtenLater.add(request.slot);
      }
      request.redirect = null;
      if (request.tries >= MOST_TRIES || (wasSent && !isRepeatable)) {
        request.fail(failure);
      }
    }
    failOverdue(requests);
    try {
      primaries.onUnreachable(primary);
    } catch (RuntimeException unknown) {
      log.debug("Redis didn't say which primary has which slot", unknown);
    }
  }

  /** With Sentinel, the lane's address is a sentinel's. */
  private String place() {
    return settings.sentinel() == null ? "Redis at " + primary : settings.toString();
  }

  private RequestFailure noteTrouble(RequestFailure failure) {
    if (trouble == null) {
      log.error("{} can't be used for the {}: {}", place(), job, failure.getMessage());
    }
    trouble = failure;
    return failure;
  }
}
