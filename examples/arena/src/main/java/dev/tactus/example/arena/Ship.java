package dev.tactus.example.arena;

import dev.tactus.api.Player;
import dev.tactus.example.arena.Arena.Input;
import org.jspecify.annotations.Nullable;

/**
 * A ship and how it flies, at most one move a tick. Speeds are in units a tick. The page's {@code
 * flight.js} repeats {@link #fly}, to predict it.
 */
final class Ship {
  static final int RADIUS = 22;
  static final int RECHARGE_TICKS = 2 * World.HERTZ;
  static final int STUN_TICKS = World.HERTZ;
  static final int RELOAD_TICKS = World.HERTZ;
  static final int MAX_WAIT_TICKS = World.HERTZ / 2;

  private static final int DASH_TICKS = 5;
  private static final double DASH_SPEED = 38;
  private static final double THRUST = 2.8;
  private static final double GLIDE = 0.82;

  /** Null for a bot. */
  public @Nullable Player player;

  public String name = "";
  public int score;
  public boolean away;
  public double x;
  public double y;
  public double speedX;
  public double speedY;
  public double steerX;
  public double steerY;
  public int dashTicks;
  public int rechargeTicks;
  public int stunTicks;
  public int reloadTicks;
  public @Nullable Shot shot;

  /** Whether its player has sent numbered inputs. */
  public boolean predicted;

  /** How much longer it stands still for want of an input. */
  public int waitTicks;

  /** Whether it has had this tick's move. */
  public boolean moved;

  /** Moves by one of its player's inputs. */
  void fly(Input input) {
    steer(input.steer().x(), input.steer().y());
    if (input.dash()) {
      dash();
    }
    move();
    steer(0, 0);
    predicted = true;
    waitTicks = MAX_WAIT_TICKS;
  }

  /**
   * Moves, unless an input has done so or is late: a move without it would undo the player's
   * prediction. A stun doesn't wait, since it also shields the ship.
   */
  void tick() {
    if (!moved && (waitTicks == 0 || stunTicks > 0)) {
      move();
    }
    waitTicks = Math.max(0, waitTicks - 1);
  }

  /** Holds this course until the next, with no inputs to wait for. */
  void steer(double towardX, double towardY) {
    double length = Math.max(1, length(towardX, towardY));
    steerX = towardX / length;
    steerY = towardY / length;
    waitTicks = 0;
  }

  /** Does nothing unless the ship is charged, awake and steered somewhere. */
  void dash() {
    double length = length(steerX, steerY);
    if (rechargeTicks == 0 && stunTicks == 0 && length > 0.01) {
      speedX = DASH_SPEED * steerX / length;
      speedY = DASH_SPEED * steerY / length;
      dashTicks = DASH_TICKS;
      rechargeTicks = RECHARGE_TICKS;
    }
  }

  /** A dash that waits for an input is harmless, or it could be made to last. */
  boolean isRamming() {
    return moved && dashTicks > 0;
  }

  boolean canShoot() {
    return reloadTicks == 0 && stunTicks == 0;
  }

  void stun() {
    stunTicks = STUN_TICKS;
    dashTicks = 0;
  }

  /** Takes the ship out of harm's way until its player is back. */
  void park() {
    away = true;
    speedX = speedY = steerX = steerY = 0;
    dashTicks = 0;
  }

  private void move() {
    moved = true;
    if (dashTicks == 0) {
      double thrust = stunTicks == 0 ? THRUST : 0;
      speedX = speedX * GLIDE + steerX * thrust;
      speedY = speedY * GLIDE + steerY * thrust;
    }
    x += speedX;
    y += speedY;
    if (x < RADIUS || x > World.WIDTH - RADIUS) {
      x = x < RADIUS ? RADIUS : World.WIDTH - RADIUS;
      speedX *= -0.5;
    }
    if (y < RADIUS || y > World.HEIGHT - RADIUS) {
      y = y < RADIUS ? RADIUS : World.HEIGHT - RADIUS;
      speedY *= -0.5;
    }
    dashTicks = Math.max(0, dashTicks - 1);
    rechargeTicks = Math.max(0, rechargeTicks - 1);
    stunTicks = Math.max(0, stunTicks - 1);
    reloadTicks = Math.max(0, reloadTicks - 1);
  }

  /** An elastic bounce, with a shove that parts two ships even at rest. */
  void bounceOff(Ship other) {
    double distance = distanceTo(other.x, other.y);
    double normalX = distance == 0 ? 1 : (other.x - x) / distance;
    double normalY = distance == 0 ? 0 : (other.y - y) / distance;
    double closing = (speedX - other.speedX) * normalX + (speedY - other.speedY) * normalY;
    double push = Math.max(0, closing) + THRUST;
    speedX -= push * normalX;
    speedY -= push * normalY;
    other.speedX += push * normalX;
    other.speedY += push * normalY;
  }

  double distanceTo(double otherX, double otherY) {
    return length(otherX - x, otherY - y);
  }

  private static double length(double x, double y) {
    return StrictMath.sqrt(x * x + y * y);
  }
}
