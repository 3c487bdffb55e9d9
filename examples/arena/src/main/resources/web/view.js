// The room's state as View.java gives it, and the numbers that the page shares with the rules.

/**
 * @typedef {object} Ship
 * @property {string | null} [player] none for a bot
 * @property {string} name
 * @property {number} score
 * @property {number} x
 * @property {number} y
 * @property {"READY" | "DASHING" | "CHARGING" | "STUNNED" | "AWAY"} mode
 * @property {{ number: number, angle: number, hits: number[] } | null} [shot] its last
 * @property {Flight | null} [flight]
 */

/**
 * @typedef {object} Flight
 * @property {number} x
 * @property {number} y
 * @property {number} speedX
 * @property {number} speedY
 * @property {number} dashTicks
 * @property {number} rechargeTicks
 * @property {number} stunTicks
 * @property {number} reloadTicks
 */

/** @typedef {{ x: number, y: number, value: number }} Gem */
/** @typedef {{ secondsLeft: number, ships: Record<string, Ship>, gems: Record<string, Gem> }} View */
/** @typedef {{ player?: string | null, name: string, score: number }} Score */
/** @typedef {{ x: number, y: number }} Point */
/** @typedef {{ steer: Point, dash?: boolean, shootAt?: Point }} Input */

export const HERTZ = 20;
export const WIDTH = 1200;
export const HEIGHT = 800;
export const SHIP_RADIUS = 22;
export const GEM_REACH = 36;
export const SHOT_RANGE = 450;

const HUES = [340, 28, 265, 190, 100, 215, 305, 5, 65, 160];

/**
 * @param {string} slot
 * @param {number} [opacity]
 */
export function colourOf(slot, opacity = 1) {
  return `hsl(${HUES[Number(slot)]} 95% 66% / ${opacity})`;
}
