// How each thing looks, in the field's own units.
import { BEAM_MILLIS, BURST_MILLIS, TRAIL_MILLIS } from "./effects.js";
import { colourOf, SHIP_RADIUS, SHOT_RANGE, WIDTH } from "./view.js";

/** @import { Beam, Burst, Wake } from "./effects.js" */
/** @import { Gem, Ship } from "./view.js" */
/** @typedef {CanvasRenderingContext2D} Pen */

const TURN = 2 * Math.PI;
const NAME_PIXELS = 12;

/**
 * @param {Pen} pen
 * @param {Gem} gem
 * @param {number} age in milliseconds
 */
export function paintGem(pen, { x, y, value }, age) {
  const [colour, full] = value > 1 ? ["#ffd166", 18] : ["#5ef2d6", 11];
  const size = full * Math.min(1, age / 200) * (1 + 0.1 * Math.sin(age / 220 + x));
  pen.translate(x, y);
  glow(pen, `${colour}55`, `${colour}00`, size * 2.8);
  polygon(pen, colour, size, [0, -1, 0.75, 0, 0, 1, -0.75, 0]);
  polygon(pen, "#ffffffb0", size, [0, -1, 0, 0, -0.75, 0]);
  polygon(pen, "#00000038", size, [0, 1, 0, 0, 0.75, 0]);
}

/**
 * @param {Pen} pen
 * @param {string} slot
 * @param {Wake} wake
 * @param {number} now
 */
export function paintTrail(pen, slot, { trail }, now) {
  pen.lineCap = pen.lineJoin = "round";
  // Ever shorter and wider lines, one on another, taper and brighten toward the ship.
  for (let layer = 1; layer <= 8; layer++) {
    const marks = trail.filter((mark) => now - mark.born < (TRAIL_MILLIS * (9 - layer)) / 8);
    pen.beginPath();
    marks.forEach(({ x, y }) => pen.lineTo(x, y));
    stroke(pen, colourOf(slot, 0.13), layer * 2.4);
  }
}

/**
 * @param {Pen} pen
 * @param {string} slot
 * @param {Ship} ship
 * @param {{ heading: number, isOwn: boolean, now: number }} pose
 */
export function paintShip(pen, slot, { x, y, mode }, { heading, isOwn, now }) {
  pen.translate(x, y);
  pen.globalAlpha = mode === "AWAY" ? 0.35 : 1;
  glow(pen, colourOf(slot, 0.5), colourOf(slot, 0), SHIP_RADIUS * (mode === "DASHING" ? 4 : 2.6));
  circle(pen, SHIP_RADIUS + 5);
  pen.setLineDash(mode === "READY" ? [] : [3, 8]); // A whole ring means that the dash is charged.
  stroke(pen, isOwn ? "#fff" : colourOf(slot, 0.7), 2);
  pen.rotate(mode === "STUNNED" ? now / 60 : heading);
  const hull = mode === "DASHING" ? "#fff" : colourOf(slot);
  polygon(pen, hull, SHIP_RADIUS, [1, 0, -0.7, 0.72, -0.35, 0, -0.7, -0.72]);
  polygon(pen, "#00000040", SHIP_RADIUS, [1, 0, -0.7, 0.72, -0.35, 0]);
}

/**
 * A name stays on the field, and large enough to read on a small screen.
 *
 * @param {Pen} pen
 * @param {Ship} ship
 * @param {{ isOwn: boolean, scale: number }} look `scale` is the pixels to a unit of the field
 */
export function paintName(pen, { x, y, name, mode }, { isOwn, scale }) {
  const size = Math.max(17, NAME_PIXELS / scale);
  pen.globalAlpha = mode === "AWAY" ? 0.35 : 1;
  pen.font = `${isOwn ? 700 : 500} ${size}px system-ui, "Liberation Sans", sans-serif`;
  pen.fillStyle = isOwn ? "#fff" : "#c3cbf0";
  const width = Math.min(11 * size, pen.measureText(name).width);
  const left = Math.max(0, Math.min(WIDTH - width, x - width / 2));
  pen.fillText(name, left, y < 50 + size ? y + 35 + size : y - 40, width);
}

/**
 * @param {Pen} pen
 * @param {Beam} beam
 * @param {number} now
 */
export function paintBeam(pen, { x, y, angle, colour, born }, now) {
  const left = Math.min(1, 1 - (now - born) / BEAM_MILLIS);
  pen.translate(x, y);
  pen.rotate(angle);
  pen.globalAlpha = left;
  pen.lineCap = "round";
  pen.beginPath();
  pen.moveTo(SHIP_RADIUS, 0);
  pen.lineTo(SHOT_RANGE, 0);
  stroke(pen, colour, 10 * left);
  stroke(pen, "#fff", 3 * left);
}

/**
 * @param {Pen} pen
 * @param {Burst} burst
 * @param {number} now
 */
export function paintBurst(pen, { x, y, colour, size, born }, now) {
  const left = 1 - (now - born) / BURST_MILLIS;
  const radius = size * (1 - left ** 3);
  pen.translate(x, y);
  pen.globalAlpha = left;
  circle(pen, radius);
  pen.setLineDash([(radius * TURN) / 48, (radius * TURN) / 16]);
  stroke(pen, colour, (size / 6) * left);
}

/**
 * @param {Pen} pen
 * @param {string} centre
 * @param {string} edge
 * @param {number} radius
 */
function glow(pen, centre, edge, radius) {
  const light = pen.createRadialGradient(0, 0, 0, 0, 0, radius);
  light.addColorStop(0, centre);
  light.addColorStop(1, edge);
  circle(pen, radius);
  pen.fillStyle = light;
  pen.fill();
}

/**
 * @param {Pen} pen
 * @param {string} colour
 * @param {number} size
 * @param {number[]} corners x and y in turn, as shares of the size
 */
function polygon(pen, colour, size, corners) {
  pen.beginPath();
  for (let i = 0; i < corners.length; i += 2) {
    pen.lineTo(corners[i] * size, corners[i + 1] * size);
  }
  pen.fillStyle = colour;
  pen.fill();
}

/**
 * @param {Pen} pen
 * @param {number} radius
 */
function circle(pen, radius) {
  pen.beginPath();
  pen.arc(0, 0, radius, 0, TURN);
}

/**
 * @param {Pen} pen
 * @param {string} colour
 * @param {number} width
 */
function stroke(pen, colour, width) {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.stroke();
}
