package dev.tactus.client;

import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A message from its making to its answer; or to its sending, if it wants none. */
final class Request<T> {
  enum Kind {
    /** It is answered only if it fails. */
    ONE_WAY,
    /** It fails if its connection is lost, since it may have been applied. */
    PLAIN,
    /** It is sent again on the next connection. */
    KEYED,
    /** A ping or a resume: the client's own, for this connection, and outside the limit. */
    CONTROL
  }

  final int index;
  final byte[] frame;
  final Kind kind;
  final @Nullable String room;
  final CompletableFuture<T> result = new CompletableFuture<>();
  Loop.Timer deadline = Loop.Timer.NONE;
  boolean sent;

  /** Runs on the loop, so that a login or a join has its effect before the pushes that follow. */
  private final Function<Data, T> onReply;

  Request(int index, byte[] frame, Kind kind, @Nullable String room, Function<Data, T> onReply) {
    this.index = index;
    this.frame = frame;
    this.kind = kind;
    this.room = room;
    this.onReply = onReply;
  }

  void answer(Data reply) {
    try {
      result.complete(onReply.apply(reply));
    } catch (RuntimeException unreadable) {
      result.completeExceptionally(unreadable);
    }
  }
}
