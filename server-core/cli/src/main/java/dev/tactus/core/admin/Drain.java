package dev.tactus.core.admin;

import dev.tactus.core.failover.RoomMover;
import dev.tactus.core.link.LocalStatus;
import dev.tactus.core.room.RoomRegistry;
import dev.tactus.core.session.Gateway;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Drains a node at an operator's command, or cancels the drain. Safe on any thread. */
public final class Drain {
  private final boolean isAlone;
  private final Gateway gateway;
  private final RoomRegistry registry;
  private final LocalStatus status;
  private final RoomMover mover;
  private volatile boolean isOn;

  public Drain(
      boolean isAlone,
      Gateway gateway,
      RoomRegistry registry,
      LocalStatus status,
      RoomMover mover) {
    this.isAlone = isAlone;
    this.gateway = gateway;
    this.registry = registry;
    this.status = status;
    this.mover = mover;
  }

  boolean isOn() {
    return isOn;
  }

  /** The stage gives the number of rooms that are left. */
  CompletionStage<Integer> begin() {
    set(true);
    // New rooms are refused only after the other nodes know of the drain, since they may still
    // place some here.
    return (isAlone ? CompletableFuture.<Void>completedFuture(null) : mover.moveAll())
        .thenApply(moved -> closeToRooms());
  }

  void end() {
    set(false);
    closeToRooms();
  }

  private synchronized void set(boolean on) {
    isOn = on;
    // A node that runs alone keeps admitting, or players who drop out of a match could not get back
    // in.
    if (!isAlone) {
      gateway.setAdmitting(!on);
      status.update(next -> next.setDraining(on));
    }
  }

  private synchronized int closeToRooms() {
    registry.setDraining(isOn);
    return registry.all().size();
  }
}
