package dev.tactus.core.room;

import dev.tactus.core.timer.Durations;
import java.time.Duration;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Whether a running room is suspended, which its players and the operators then see. Safe on any
 * thread.
 */
final class RoomPause {
  private static final Logger LOG = LoggerFactory.getLogger("rooms");

  private final LiveRoom room;
  private final PausedRooms players;
  private final Suspensions suspensions;
  private final Duration resumeWindow;
  private volatile boolean isOn;
  private volatile long keepsSeatsUntil;
  private volatile Runnable giveUp = () -> {};

  RoomPause(LiveRoom room, PausedRooms players, Suspensions suspensions, Duration resumeWindow) {
    this.room = room;
    this.players = players;
    this.suspensions = suspensions;
    this.resumeWindow = resumeWindow;
  }

  boolean isOn() {
    return isOn;
  }

  /**
   * {@code giveUp} stops the room, so that its match can be restored from its record, or closed.
   */
  void begin(String cause, Runnable giveUp) {
    this.giveUp = giveUp;
    LOG.warn("Room {} of {} is suspended: {}", room.id(), room.kind().name(), cause);
    isOn = true;
    players.pause(room);
    suspensions.describe(room.id(), room.kind().name(), cause);
    suspensions.onOrder(room.id(), giveUp);
  }

  void giveUp() {
    giveUp.run();
  }

  /** The reason for which the room has been ordered to close, if it has. */
  Optional<String> closeReason() {
    return Optional.ofNullable(suspensions.takeOrder(room.id()).closeReason());
  }

  void end(boolean isClosing) {
    if (isOn) {
      keepsSeatsUntil = now() + Durations.nanos(resumeWindow);
      isOn = false;
      suspensions.end(room.id(), isClosing);
      if (!isClosing) {
        LOG.info("Room {} of {} goes on", room.id(), room.kind().name());
        players.resume(room);
      }
    }
  }

  /**
   * Whether a session that ends now has spent a part of its resume window in a pause. Its seat then
   * runs out on match time, which has stood still.
   */
  boolean keepsSeats() {
    return isOn || now() < keepsSeatsUntil;
  }

  private long now() {
    return room.cell.services().clock().nanos();
  }
}
