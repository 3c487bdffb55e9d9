package dev.tactus.core.session;

import dev.tactus.api.Player;
import dev.tactus.spi.wire.Inbound;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Decides which of a connection's requests wait for earlier ones, so that a client can send without
 * waiting. Every request waits for a login or a leave. A join may be slow, so only requests that
 * need the new seat wait for it. Safe on any thread.
 */
final class RequestOrder {
  private final AtomicInteger joins = new AtomicInteger();
  private volatile boolean blocked;

  /** Whether others may have to wait for this request. */
  static boolean holdsOthers(Inbound request) {
    return blocksAll(request) || isJoin(request);
  }

  private static boolean blocksAll(Inbound request) {
    return request.type() == Protocol.SESSION
        || (request.type() == Protocol.ROOMS && request.action() == Protocol.LEAVE);
  }

  private static boolean isJoin(Inbound request) {
    return request.type() == Protocol.ROOMS
        && request.action() >= Protocol.JOIN_OR_CREATE
        && request.action() <= Protocol.JOIN;
  }

  void onDispatched(Inbound request) {
    if (blocksAll(request)) {
      blocked = true;
    } else if (isJoin(request)) {
      joins.incrementAndGet();
    }
  }

  void onSettled(Inbound request) {
    if (blocksAll(request)) {
      blocked = false;
    } else if (isJoin(request)) {
      joins.decrementAndGet();
    }
  }

  boolean isBlocked() {
    return blocked;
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
