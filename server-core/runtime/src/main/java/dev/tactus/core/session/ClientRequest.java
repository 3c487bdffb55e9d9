package dev.tactus.core.session;

import dev.tactus.api.Connection;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.service.Request;
import dev.tactus.core.service.MessageKey;
import dev.tactus.core.service.RequestMessage;
import dev.tactus.core.value.Encoded;
import dev.tactus.core.value.RawData;
import dev.tactus.spi.wire.Inbound;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A client's request, from its connection to its handler and back. */
public final class ClientRequest<T> extends RequestMessage implements Request<T> {
  private final RequestSource source;
  private final Inbound envelope;
  private final Route<T> route;
  private final AtomicBoolean settled = new AtomicBoolean();
  private final @Nullable Player player;
  private @Nullable T data;
  private @Nullable MessageKey messageKey;

  ClientRequest(RequestSource source, Inbound envelope, Route<T> route, long deadline) {
    super(route.service(), deadline);
    this.source = source;
    this.envelope = envelope;
    this.route = route;
    this.player = source.player();
  }

  /** Only for routes of type 1001, which are always handled at the client's own gate. */
  ClientConnection client() {
    return (ClientConnection) source;
  }

  public Inbound envelope() {
    return envelope;
  }

  /** The room that the envelope names. */
  public @Nullable String room() {
    return envelope.room();
  }

  /** Fails this request if the stage fails. On success, the stage's own steps must reply. */
  public void failWith(CompletionStage<?> work) {
    work.whenComplete(
        (value, failure) -> {
          if (failure != null) {
            fail(failure);
          }
        });
  }

  /** {@code raw} gives the data as it was sent. It is used only if the request has a key. */
  void setData(T data, Supplier<RawData> raw) {
    this.data = data;
    // A relay leaves the key to the next node. A room remembers its own keys, and so does the
    // matchmaker, whose first answer may name a ticket that has ended.
    boolean isChecked =
        type() == Protocol.ROOMS
            ? changesSeat()
            : type() != Protocol.IN_ROOM && type() != Protocol.MATCHMAKER;
    if (envelope.key() != null && isChecked && !route.isRelay()) {
      messageKey =
          key()
              .map(key -> new MessageKey(key, DataDigest.of(raw.get()), player().id()))
              .orElse(null);
    }
  }

  @Override
  public @Nullable MessageKey messageKey() {
    return messageKey;
  }

  @Override
  protected long lane() {
    return connection().id();
  }

  @Override
  public boolean isFromClient() {
    return true;
  }

  @Override
  public boolean changesSeat() {
    return type() == Protocol.ROOMS && RequestOrder.holdsOthers(envelope);
  }

  @Override
  protected @Nullable Encoded snapshot(@Nullable Object reply) {
    return reply instanceof Encoded ready ? ready : callee.plugin().values().forClients(reply);
  }

  @Override
  @SuppressWarnings("NullAway") // Null only for Void.
  public T data() {
    return data;
  }

  @Override
  public int type() {
    return envelope.type();
  }

  @Override
  public int action() {
    return envelope.action();
  }

  @Override
  public Optional<String> key() {
    return envelope.key() == null || player == null || type() == Protocol.SESSION
        ? Optional.empty()
        : Optional.of(player + "/" + type() + "/" + action() + "/" + envelope.key());
  }

  @Override
  public Connection connection() {
    return source.connection();
  }

  @Override
  public boolean isLoggedIn() {
    return player != null;
  }

  @Override
  public Player player() {
    return Gateway.requireLogin(player);
  }

  @Override
  protected void handle() {
    route.handler().accept(this);
  }

  /**
   * A request with no index awaits no reply, so it leaves the in-flight count now, though a later
   * failure is still sent. A request that others wait for stays in flight.
   */
  @Override
  protected void onDeferred() {
    if (!settleUnlessAwaited()) {
      super.onDeferred();
    }
  }

  boolean settleUnlessAwaited() {
    if (!isAwaited()) {
      settle(200);
    }
    return !isAwaited();
  }

  public boolean isAwaited() {
    return envelope.index() != 0 || RequestOrder.holdsOthers(envelope);
  }

  @Override
  protected void sendReply(@Nullable Object value) {
    if (envelope.index() != 0) {
      source.sendReply(envelope, snapshot(value));
    }
    settle(200);
  }

  @Override
  protected void sendFailure(TactusException failure) {
    source.sendFailure(envelope, failure);
    settle(failure.code());
  }

  private void settle(int code) {
    if (settled.compareAndSet(false, true)) {
      route.counts().count(code);
      source.onSettled(envelope);
    }
  }

  @Override
  protected boolean isSettled() {
    return isAnswered() || settled.get();
  }
}
