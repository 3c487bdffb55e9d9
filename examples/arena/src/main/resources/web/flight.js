// How a ship flies, as Ship.java has it. The page predicts its player's ship with this.
import { HEIGHT, HERTZ, SHIP_RADIUS, WIDTH } from "./view.js";

/** @import { Flight, Input, Ship } from "./view.js" */

const [THRUST, GLIDE, DASH_SPEED] = [2.8, 0.82, 38];
const [DASH_TICKS, RECHARGE_TICKS, RELOAD_TICKS] = [5, 2 * HERTZ, HERTZ];
const AT_REST = {
  speedX: 0,
  speedY: 0,
  dashTicks: 0,
  rechargeTicks: 0,
  stunTicks: 0,
  reloadTicks: 0,
};

/**
 * The state has a ship's flight only from its player's first input on.
 *
 * @param {Ship} ship
 * @returns {Flight}
 */
export function flightOf({ flight, x, y }) {
  return flight ?? { ...AT_REST, x, y };
}

/** @param {Flight} flight */
export function canShoot({ reloadTicks, stunTicks }) {
  return reloadTicks === 0 && stunTicks === 0;
}

/**
 * @param {Flight} flight
 * @returns {Ship["mode"]}
 */
export function modeOf({ stunTicks, dashTicks, rechargeTicks }) {
  return stunTicks ? "STUNNED" : dashTicks ? "DASHING" : rechargeTicks ? "CHARGING" : "READY";
}

/**
 * The flight one input later.
 *
 * @param {Flight} flight
 * @param {Input} input
 * @returns {Flight}
 */
export function fly(flight, { steer, dash, shootAt }) {
  let { x, y, speedX, speedY, dashTicks, rechargeTicks, stunTicks, reloadTicks } = flight;
  if (shootAt && canShoot(flight)) {
    reloadTicks = RELOAD_TICKS;
  }
  const length = Math.hypot(steer.x, steer.y);
  if (dash && rechargeTicks === 0 && stunTicks === 0 && length > 0.01) {
    speedX = (DASH_SPEED * steer.x) / length;
    speedY = (DASH_SPEED * steer.y) / length;
    dashTicks = DASH_TICKS;
    rechargeTicks = RECHARGE_TICKS;
  }
  if (dashTicks === 0) {
    const thrust = stunTicks === 0 ? THRUST / Math.max(1, length) : 0;
    speedX = speedX * GLIDE + steer.x * thrust;
    speedY = speedY * GLIDE + steer.y * thrust;
  }
  [x, speedX] = bounce(x + speedX, speedX, WIDTH);
  [y, speedY] = bounce(y + speedY, speedY, HEIGHT);
  return {
    x,
    y,
    speedX,
    speedY,
    dashTicks: Math.max(0, dashTicks - 1),
    rechargeTicks: Math.max(0, rechargeTicks - 1),
    stunTicks: Math.max(0, stunTicks - 1),
    reloadTicks: Math.max(0, reloadTicks - 1),
  };
}

/**
 * @param {number} position
 * @param {number} speed
 * @param {number} size the field's, along this axis
 */
function bounce(position, speed, size) {
  const inside = Math.max(SHIP_RADIUS, Math.min(size - SHIP_RADIUS, position));
  return [inside, inside === position ? speed : speed * -0.5];
}
