package dev.tactus.core.match;

import dev.tactus.api.Player;
import dev.tactus.core.journal.Input;
import dev.tactus.core.service.Failures;
import dev.tactus.core.timer.TimerQueue;
import org.jspecify.annotations.Nullable;

/** Gives and takes a match's seats, and tells its game. */
final class Seating {
  private final Match match;
  private final SeatTable table;
  private final Outbox outbox;

  /** The seat of the player whose {@code onLeave} is running. */
  private @Nullable Seat leaving;

  Seating(Match match) {
    this.match = match;
    this.table = match.table;
    this.outbox = match.outbox;
  }

  void join(int number, Player player, Input.Join join) {
    match.requireOpen();
    int beforeGreetings = outbox.size();
    if (!table.seats.containsKey(player.id())) {
      Seat seat = table.seat(player, join, match.nanos());
      try {
        match.game.onJoin(player);
      } catch (Throwable refusal) {
        table.remove(seat, match.nanos());
        throw Failures.asForbidden(match.explain.apply(refusal));
      }
      table.welcome(player);
    }
    outbox.insert(beforeGreetings, new Output.Seated(player, number));
  }

  /**
   * A connection that replaces an open one counts as a drop first, so that {@code onDrop} and
   * {@code onReconnect} alternate.
   */
  void setConnected(@Nullable Seat seat, boolean isConnected) {
    if (seat != null && seat.isConnected() && !match.closing) {
      table.drop(seat, match.nanos());
      match.run(() -> match.game.onDrop(seat.player));
    }
    if (seat != null && isConnected && !match.closing && seat.equals(seatOf(seat.player))) {
      seat.keptUntil = TimerQueue.NEVER;
      match.run(() -> match.game.onReconnect(seat.player));
    }
  }

  void leave(@Nullable Seat seat, String reason) {
    if (seat == null || match.closing) {
      match.departures.awaitAllCalls();
    }
    unseat(seat, reason);
  }

  void unseat(@Nullable Seat seat, String reason) {
    if (seat == null || !seat.equals(table.seats.get(seat.player.id()))) {
      return;
    }
    table.remove(seat, match.nanos());
    match.views.forget(seat.player);
    match.departures.onUnseated();
    if ((reason.equals("away") || (!reason.isEmpty() && !seat.isConnected()))
        && table.everyone.contains(seat.player)) {
      table.absent.add(seat.player);
    }
    outbox.add(new Output.Unseated(seat.player, reason));
    if (!match.closing) {
      leaving = seat;
      match.attempt(() -> match.game.onLeave(seat.player));
      leaving = null;
    }
  }

  @Nullable Seat seatOf(Player player) {
    return leaving != null && leaving.player.equals(player)
        ? leaving
        : table.seats.get(player.id());
  }
}
