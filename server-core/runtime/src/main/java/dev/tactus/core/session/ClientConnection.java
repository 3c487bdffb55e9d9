package dev.tactus.core.session;

import static java.util.Objects.requireNonNull;

import dev.tactus.api.Connection;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.core.config.Limits;
import dev.tactus.core.net.Link;
import dev.tactus.core.net.LoginBudget;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.PendingRequests;
import dev.tactus.core.timer.RateLimit;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.core.timer.TimerQueue;
import dev.tactus.spi.wire.Codec;
import dev.tactus.spi.wire.Data;
import dev.tactus.spi.wire.Inbound;
import dev.tactus.spi.wire.Outbound;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One client's connection: it turns frames into requests, within the connection's limits. Its
 * fields belong to the link's thread; the methods that other threads may call say so.
 */
final class ClientConnection implements Link.Handler, RequestSource {
  private static final Logger LOG = LoggerFactory.getLogger("net");

  private static final int KEY_LENGTH = 128;
  private static final Inbound NO_ENVELOPE = new Inbound(0, 0, 0, null, null);

  final Connection connection;
  final ClientOutput output;

  /** Set on the turn of the login service. */
  volatile @Nullable Session session;

  /** Whether its last login or resume asked for binary state. Set on that turn too. */
  volatile boolean takesDeltas;

  private final Gateway gateway;
  private final PingHandler heartbeat = new PingHandler();
  private final Limits limits;
  private final Link link;
  private final Codec codec;
  private final TrafficLog traffic;
  private final RateLimit rate;
  private final RequestOrder order = new RequestOrder();
  private final PendingRequests unanswered = new PendingRequests();
  private final AtomicInteger inFlight = new AtomicInteger();
  private final HeldFrames frames = new HeldFrames();

  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  private Scheduler.Alarm alarm = Scheduler.Alarm.NONE;
  private long alarmAt = TimerQueue.NEVER;
  private long lastHeard;
  private boolean triedLogin;
  private boolean paused;
  private volatile boolean finishing;

  /** Null once the client has logged in. */
  private @Nullable LoginBudget budget;

  /** A decoded request that is waiting for this connection's earlier joins to finish. */
  private @Nullable Runnable held;

  ClientConnection(Gateway gateway, Link link, Codec codec, Connection connection) {
    this.gateway = gateway;
    this.limits = gateway.conf.limits();
    this.link = link;
    this.codec = codec;
    this.connection = connection;
    this.traffic = new TrafficLog(connection.id(), codec.isText());
    this.output = new ClientOutput(link, codec, traffic, gateway.pushWarnings);
    this.rate = new RateLimit(limits.messagesPerSecond());
    this.budget = link.loginBudget();
    this.lastHeard = gateway.clock.nanos();
    checkDeadlines();
  }

  @Override
  public void onFrame(byte[] frame) {
    if (!frames.hasWaiting() && hasCapacity()) {
      process(frame);
    } else {
      frames.add(frame);
      link.setReading(false);
    }
  }

  private boolean hasCapacity() {
    return held == null
        && !paused
        && !order.isBlocked()
        && inFlight.get() < limits.requestsInFlight()
        && !frames.isFull();
  }

  @Override
  public long heldBytes() {
    return frames.bytes();
  }

  private void process(byte[] frame) {
    lastHeard = gateway.clock.nanos();
    heartbeat.onFrame(this, gateway);
    boolean withinRate = rate.tryTake(lastHeard);
    Session current = session;
    if (current != null && BinaryMessages.isFromClient(frame)) {
      processBinary(frame, current, withinRate);
      return;
    }
    InboundReader reader = new InboundReader(gateway, frame);
    Inbound envelope;
    try {
      envelope = decode(frame, reader);
    } catch (Throwable failure) {
      refuse(NO_ENVELOPE, null, failure);
      return;
    }
    if (withinRate && order.awaitsJoin(envelope, player(), gateway.rooms)) {
      held = () -> route(envelope, reader, true);
    } else {
      route(envelope, reader, withinRate);
    }
  }

  private void processBinary(byte[] frame, Session current, boolean withinRate) {
    try {
      if (withinRate) {
        BinaryMessages.deliver(frame, this, current, gateway.rooms);
      } else {
        refuse(NO_ENVELOPE, null, rateLimited());
      }
    } catch (IOException malformed) {
      refuse(NO_ENVELOPE, null, badEnvelope(malformed));
    }
  }

  private TactusException rateLimited() {
    return new TactusException(
        429, "rate_limited", "Over " + limits.messagesPerSecond() + " messages a second.");
  }

  static TactusException badEnvelope(IOException cause) {
    return new TactusException(400, "bad_envelope", "Bad envelope: " + cause.getMessage() + ".");
  }

  private void noteLogin() {
    if (budget != null && session != null) {
      budget.onLogin();
      budget = null;
    } else if (budget != null) {
      budget.setLoggingIn(order.isBlocked());
    }
  }

  private void route(Inbound envelope, InboundReader reader, boolean withinRate) {
    Route<?> route = reader.routeOf(envelope);
    try {
      if (!withinRate) {
        throw rateLimited();
      }
      if (envelope.type() == Protocol.IN_ROOM) {
        route = gateway.rooms.routeInto(Gateway.requireLogin(player()), envelope.room());
      }
      if (route != null) {
        dispatch(envelope, route, reader);
      } else {
        answerUnrouted(envelope, reader);
      }
    } catch (Throwable failure) {
      refuse(envelope, route, failure);
    }
  }

  private void refuse(Inbound envelope, @Nullable Route<?> route, Throwable failure) {
    TactusException told = Failures.explain(failure, "a filter or codec", gateway.conf.debug());
    (route == null ? gateway.counts.unrouted : route.counts()).count(told.code());
    send(envelope, told);
    if (budget != null && told.code() == 404) {
      budget.onNoRoute(gateway.clock.nanos());
    } else if (budget != null && told.code() < 429) {
      budget.onError();
    }
    if (told.code() < 500 && !paused) {
      paused = link.pauseAfterRefusal(this::resume);
    }
  }

  private void resume() {
    paused = false;
    proceed();
  }

  private Inbound decode(byte[] frame, InboundReader reader) {
    try {
      Inbound envelope = codec.decode(frame, reader);
      traffic.in(envelope, frame);
      return envelope;
    } catch (IOException broken) {
      throw badEnvelope(broken);
    }
  }

  private void answerUnrouted(Inbound envelope, InboundReader reader) {
    if (envelope.type() != Protocol.SESSION || envelope.action() != Protocol.PING) {
      throw new TactusException(
          404,
          "no_route",
          "No route for type " + envelope.type() + ", action " + envelope.action() + ".");
    }
    PingHandler.Pong pong =
        heartbeat.answer(
            reader.data(gateway.values.dataType(PingHandler.Ping.class)),
            envelope.index() != 0,
            this,
            gateway);
    if (envelope.index() != 0) {
      sendReply(envelope, gateway.values.encode(pong));
    }
  }

  private <T> void dispatch(Inbound envelope, Route<T> route, InboundReader reader) {
    long deadline = lastHeard + limits.requestTimeout().toNanos();
    ClientRequest<T> request = new ClientRequest<>(this, envelope, route, deadline);
    gateway.admit(request, route);
    if (envelope.key() != null && envelope.key().length() > KEY_LENGTH) {
      throw new TactusException(
          400, "bad_envelope", "A key has at most " + KEY_LENGTH + " characters.");
    }
    request.setData(reader.data(route.dataType()), () -> reader.rawData(codec));
    triedLogin |= envelope.type() == Protocol.SESSION;
    if (budget != null && envelope.type() != Protocol.SESSION) {
      budget.onAccepted();
    }
    frames.onDispatched(request, reader.frameBytes);
    order.onDispatched(envelope);
    noteLogin();
    inFlight.incrementAndGet();
    unanswered.add(request, lastHeard);
    setAlarmBy(deadline);
    route.entrance().accept(request);
  }

  @Override
  public Connection connection() {
    return connection;
  }

  @Override
  public @Nullable Player player() {
    Session current = session;
    return current == null ? null : current.player;
  }

  @Override
  public void onSettled(Inbound envelope) {
    int left = inFlight.decrementAndGet();
    if (RequestOrder.holdsOthers(envelope)) {
      order.onSettled(envelope);
      link.execute(this::proceed);
    } else if (left == limits.requestsInFlight() - 1
        || (left == 0 && finishing)
        || frames.hasLargeInFlight()) {
      link.execute(this::proceed);
    }
  }

  private void proceed() {
    noteLogin();
    frames.forgetSettled();
    Runnable next = held;
    if (next != null && !order.isJoining()) {
      held = null;
      lastHeard = gateway.clock.nanos();
      next.run();
    }
    while (frames.hasWaiting() && hasCapacity()) {
      process(frames.next());
    }
    link.setReading(!frames.hasWaiting());
    if (finishing && !frames.hasWaiting() && held == null && inFlight.get() == 0) {
      link.close();
    }
  }

  @Override
  public void sendReply(Inbound to, @Nullable Data data) {
    output.answer(new Outbound.Reply(to.type(), to.action(), to.index(), data));
  }

  @Override
  public void sendFailure(Inbound to, TactusException failure) {
    send(to, failure);
    if (to.type() == Protocol.SESSION && failure.code() < 500) {
      charge(LoginBudget::onError);
    } else if (failure.reason().equals(Gateway.LOGIN_REQUIRED)) {
      charge(LoginBudget::onLoginRequired);
    }
  }

  private void charge(Consumer<LoginBudget> error) {
    link.execute(() -> Optional.ofNullable(budget).ifPresent(error));
  }

  /** Closes the connection if the failure can't be sent. */
  private void send(Inbound to, TactusException failure) {
    String message = failure.getMessage();
    try {
      output.answer(
          new Outbound.Failure(
              to.type(),
              to.action(),
              to.index(),
              failure.code(),
              failure.reason(),
              // The message may quote the client's input, so it is cut to fit the smallest framing.
              message.length() > 4096 ? message.substring(0, 4096) : message));
    } catch (RuntimeException unsendable) {
      LOG.error("A failure can't be sent, so its connection is closed", unsendable);
      link.close();
    }
  }

  /** The transports that it can have a ticket for. Safe on any thread. */
  List<String> datagramTransports() {
    return gateway.datagrams.transportsFor(connection);
  }

  /** Returns the ticket of a new datagram channel. Call on the turn of the login service. */
  Object openDatagrams(String transport) {
    Player player = Gateway.requireLogin(player());
    ClientDatagrams datagrams =
        new ClientDatagrams(gateway, this, requireNonNull(session), transport);
    output.useDatagrams(datagrams);
    gateway.sessions.onChanged(player);
    return datagrams.ticket();
  }

  /** Safe on any thread, as are the two below. */
  boolean isCongested() {
    return link.isCongested();
  }

  boolean isClosed() {
    return closed.isDone();
  }

  void close() {
    link.close();
  }

  private void setAlarmBy(long deadline) {
    if (deadline < alarmAt) {
      alarm.cancel();
      alarmAt = deadline;
      alarm = gateway.clock.at(deadline, () -> link.execute(this::checkDeadlines));
    }
  }

  private void checkDeadlines() {
    alarm.cancel();
    alarmAt = TimerQueue.NEVER;
    if (closed.isDone()) {
      return;
    }
    long now = gateway.clock.nanos();
    long nextTimeout = unanswered.expire(now);
    long idleAt = lastHeard + limits.idleTimeout().toNanos();
    if (now < idleAt) {
      setAlarmBy(Math.min(idleAt, nextTimeout));
    } else {

      finish();
      setAlarmBy(nextTimeout);
    }
  }

  @Override
  public void onEndOfInput() {
    // After a long silence, it may be a proxy that closes for a client which is long gone.
    if (gateway.clock.nanos() - lastHeard <= 2 * gateway.conf.sessions().heartbeat().toNanos()) {
      gateway.lifecycle.results.onReceived(this, Long.MAX_VALUE);
    }
    finish();
  }

  /** Closes once what is in flight has been answered. Safe on any thread. */
  CompletableFuture<Void> finish() {
    finishing = true;
    link.execute(this::proceed);
    return closed;
  }

  /** Fails what is in flight. Safe on any thread. */
  void abandon(TactusException why) {
    link.execute(() -> unanswered.rejectAll(why));
  }

  @Override
  public void onClosed() {
    held = null;
    frames.dropWaiting();
    alarm.cancel();
    gateway.onClosed(this);
    closed.complete(null);
    if (triedLogin) {
      gateway.lifecycle.onClosed(this);
    }
  }
}
