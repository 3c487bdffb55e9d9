package dev.tactus.redis;

import dev.tactus.api.TactusException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Why a {@link Request} has no reply. */
final class RequestFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  enum Kind {
    /** Too much was waiting, so it was never sent. */
    OVERLOADED,
    /** The pipeline has been closed. */
    CLOSED,
    /** Redis can't be used for now. The request may have run. */
    AWAY,
    /** No replica has confirmed it in time. The request may have run. */
    UNREPLICATED,
    /** The store is gone, or older than it was. The request has not run. */
    LOST,
    /** Redis has found fault with a game's command. */
    REJECTED
  }

  private final Kind kind;

  RequestFailure(Kind kind, String message) {
    this(kind, message, null);
  }

  RequestFailure(Kind kind, Throwable cause) {
    this(kind, String.valueOf(Failures.rootOf(cause).getMessage()), cause);
  }

  private RequestFailure(Kind kind, String message, @Nullable Throwable cause) {
    super(message, cause, false, false);
    this.kind = kind;
  }

  Kind kind() {
    return kind;
  }

  /** The form for the store's callers and for games. Clients may see it, so it names no address. */
  TactusException toTactusException() {
    return switch (kind) {
      case OVERLOADED -> new TactusException(503, "overloaded", "Too much is waiting for Redis.");
      case CLOSED -> new TactusException(503, "stopping", "The connection to Redis is closed.");
      case AWAY -> Failures.away();
      case UNREPLICATED ->
          new TactusException(503, "redis_away", "No replica of Redis confirms its writes.");
      case LOST ->
          new TactusException(
              503, "store_lost", "Redis has lost data, so the store waits for its operator.");
      case REJECTED -> new TactusException(400, "redis_error", String.valueOf(getMessage()));
    };
  }

  /** The form for the journal's callers. */
  IOException toIoException() {
    return new IOException("Redis: " + getMessage(), getCause());
  }
}
