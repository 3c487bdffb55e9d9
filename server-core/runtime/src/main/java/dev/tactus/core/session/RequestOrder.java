package dev.tactus.core.session;

import dev.tactus.api.Player;
import dev.tactus.spi.wire.Inbound;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Which of a connection's requests wait for earlier ones, so that a client needn't. Everything
 * waits for a login or a leave. Admission may be slow, so only what needs the new seat waits for a
 * join. Safe on any thread.
 */
final class RequestOrder {
  private final AtomicInteger joins = new AtomicInteger();
  private volatile boolean barred;

  /** Whether others may have to wait for this request. */
  static boolean holdsOthers(Inbound request) {
    return barsAll(request) || isJoin(request);
  }

  private static boolean barsAll(Inbound request) {
    return request.type() == Protocol.SESSION
        || (request.type() == Protocol.ROOMS && request.action() == Protocol.LEAVE);
  }

  private static boolean isJoin(Inbound request) {
    return request.type() == Protocol.ROOMS
        && request.action() >= Protocol.JOIN_OR_CREATE
        && request.action() <= Protocol.JOIN;
  }

  void onDispatched(Inbound request) {
    if (barsAll(request)) {
      barred = true;
    } else if (isJoin(request)) {
      joins.incrementAndGet();
    }
  }

  void onSettled(Inbound request) {
    if (barsAll(request)) {
      barred = false;
    } else if (isJoin(request)) {
      joins.decrementAndGet();
    }
  }

  boolean isBarred() {
    return barred;
  }

  boolean isJoining() {
    return joins.get() > 0;
  }

  boolean awaitsJoin(Inbound request, @Nullable Player player, RoomRouter seats) {
    if (!isJoining() || player == null) {
      return false;
    }
    if (request.type() == Protocol.IN_ROOM) {
      return request.room() == null || !seats.roomsOf(player).contains(request.room());
    }
    return request.type() == Protocol.ROOMS && !isJoin(request);
  }
}
