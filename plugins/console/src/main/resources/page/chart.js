import { h } from "./dom.js";

/** @typedef {{ at: number, value: number }} Point */

const COLORS = ["#6b7bff", "#1fb981", "#f0a02c", "#ec5f8d", "#2bb3d9", "#a679f2"];
const SHORTEST = 20_000;
const LONGEST = 300_000;
const AXIS = 56;

/** @param {number} node */
export const colorOf = (node) => COLORS[(node + COLORS.length - 1) % COLORS.length];

/** The last five minutes of one figure, with a line for each node. */
export class Chart {
  /** @type {Map<number, Point[]>} */
  #lines = new Map();
  #headline = h("strong", {}, "–");
  #canvas = h("canvas");
  #format;
  #combine;
  #floor;

  /**
   * @param {string} title
   * @param {(value: number) => string} format
   * @param {(...values: number[]) => number} combine makes the headline of the nodes' values
   * @param {number} floor the least height of the scale, so that noise looks small
   */
  constructor(title, format, combine, floor) {
    this.#format = format;
    this.#combine = combine;
    this.#floor = floor;
    const caption = h("figcaption", {}, title, this.#headline);
    this.element = h("figure", { className: "card" }, caption, this.#canvas);
  }

  /** @param {[node: number, value: number][]} values */
  add(values) {
    const now = performance.now();
    for (const [node, value] of values) {
      this.#lines.set(node, [...(this.#lines.get(node) ?? []), { at: now, value }]);
    }
    for (const [node, points] of this.#lines) {
      this.#lines.set(
        node,
        points.filter(({ at }) => at > now - LONGEST),
      );
    }
    if (values.length) {
      this.#headline.textContent = this.#format(this.#combine(...values.map(([, value]) => value)));
    }
    this.#draw(now);
  }

  /** @param {number} now */
  #draw(now) {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    this.#canvas.width = width * devicePixelRatio;
    this.#canvas.height = height * devicePixelRatio;
    const pen = /** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext("2d"));
    pen.scale(devicePixelRatio, devicePixelRatio);
    const all = [...this.#lines.values()].flat();
    const top = roundUp(all.reduce((most, { value }) => Math.max(most, value), this.#floor));
    const period = all.reduce((most, { at }) => Math.max(most, now - at), SHORTEST);
    const x = (/** @type {number} */ at) => width - ((now - at) / period) * (width - AXIS);
    const y = (/** @type {number} */ value) => 10 + (1 - value / top) * (height - 30);

    pen.font = "11px system-ui, sans-serif";
    pen.fillStyle = getComputedStyle(this.#canvas).color;
    pen.fillText(`${Math.round(period / 1000)} s ago`, AXIS, height - 3);
    pen.textAlign = "right";
    pen.fillText("now", width, height - 3);
    for (const value of [0, top / 2, top]) {
      pen.globalAlpha = 1;
      pen.fillText(this.#format(value), AXIS - 8, y(value) + 4);
      pen.globalAlpha = 0.2;
      pen.fillRect(AXIS, Math.round(y(value)), width, 1);
    }

    pen.lineWidth = 2;
    pen.lineJoin = "round";
    for (const [node, points] of this.#lines) {
      pen.strokeStyle = pen.fillStyle = colorOf(node);
      pen.beginPath();
      points.forEach(({ at, value }) => pen.lineTo(x(at), y(value)));
      pen.globalAlpha = 1;
      pen.stroke();
      [...points.slice(-1), ...points.slice(0, 1)].forEach(({ at }) => pen.lineTo(x(at), y(0)));
      pen.globalAlpha = 0.13;
      pen.fill();
    }
  }
}

/** The next round number that has a round half. @param {number} value */
function roundUp(value) {
  const unit = 10 ** Math.floor(Math.log10(value));
  return unit * ([1, 2, 4, 6, 8].find((step) => step * unit >= value) ?? 10);
}
