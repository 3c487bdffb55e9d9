package dev.tactus.core.room;

import dev.tactus.core.timer.Durations;
import dev.tactus.core.timer.Scheduler;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Whether a running room is suspended, which its players and the operators then see. Safe on any
 * thread.
 */
final class RoomPause {
  private static final Logger LOG = LoggerFactory.getLogger("rooms");

  /** How long a step may run on after it has been found stuck, which takes 5 s. */
  private static final Duration STUCK_GRACE = Duration.ofSeconds(25);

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

  void onJournalStalled(String cause) {
    begin(
        "its record can't be written: " + cause,
        () -> room.cell.post(() -> room.lifecycle.giveUp(StepWatcher.Outcome.STOPPED)));
  }

  /** The room goes on if the step returns in time. */
  void onStuck(List<StackTraceElement> stack, Runnable abort) {
    Runnable endStep =
        () -> {
          LOG.error("The step of room {} is aborted", room.id());
          room.lifecycle.giveUp(StepWatcher.Outcome.STUCK);
          abort.run();
          if (room.isLeaving()) {
            room.cell.writeOff();
          }
        };
    Scheduler.Alarm limit = room.cell.services().clock().after(STUCK_GRACE, endStep);
    begin("a step doesn't return, at " + placeIn(stack), endStep);
    room.cell.post(
        () -> {
          limit.cancel();
          if (room.lifecycle.phase().steps && !room.awaitsJournal()) {
            end(false);
          }
        });
  }

  /** The innermost frame that isn't the JDK's. */
  private static String placeIn(List<StackTraceElement> stack) {
    return stack.stream()
        .filter(frame -> frame.getModuleName() == null)
        .findFirst()
        .map(Object::toString)
        .orElse("an unknown place");
  }

  void onOutOfMemory(OutOfMemoryError error) {
    begin(error.toString(), () -> room.lifecycle.giveUp(StepWatcher.Outcome.STOPPED));
    giveUp();
  }

  /**
   * {@code giveUp} stops the room, so that its match can be restored from its record, or closed.
   */
  private void begin(String cause, Runnable giveUp) {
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
