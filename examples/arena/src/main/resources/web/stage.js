import { Effects } from "./effects.js";
import { paintBeam, paintBurst, paintGem, paintName, paintShip, paintTrail } from "./paint.js";
import { HEIGHT, WIDTH } from "./view.js";

/** @import { Point, View } from "./view.js" */

/** As in floor.svg, which lies behind the canvas so that no frame has to paint it. */
const BORDER = 24;

/** Draws a view for each frame of the screen. It knows nothing of where they come from. */
export class Stage {
  #canvas;
  #pen;
  /** @type {(now: number) => View | undefined} */
  #viewAt = () => undefined;
  #effects = new Effects();
  /** @type {string | undefined} */
  #player;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#canvas = canvas;
    this.#pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    /** @param {number} now */
    const frame = (now) => {
      requestAnimationFrame(frame);
      this.#draw(now);
    };
    requestAnimationFrame(frame);
  }

  /**
   * Clears the field for a new match.
   *
   * @param {(now: number) => View | undefined} viewAt
   * @param {string} [player] whose ship to mark
   */
  begin(viewAt, player) {
    this.#viewAt = viewAt;
    this.#player = player;
    this.#effects = new Effects();
  }

  /**
   * Shows the player's own shot at once.
   *
   * @param {string} slot
   * @param {Point} from
   * @param {Point} target
   */
  flash(slot, from, target) {
    this.#effects.flash(slot, from, target, performance.now());
  }

  /**
   * Where on the field a pointer is.
   *
   * @param {MouseEvent} event
   * @returns {Point}
   */
  locate({ offsetX, offsetY }) {
    const { scale, left, top } = this.#fit();
    return { x: (offsetX - left) / scale, y: (offsetY - top) / scale };
  }

  #fit() {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    const scale = Math.min(width / (WIDTH + 2 * BORDER), height / (HEIGHT + 2 * BORDER));
    return { scale, left: (width - WIDTH * scale) / 2, top: (height - HEIGHT * scale) / 2 };
  }

  #clear() {
    const canvas = this.#canvas;
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const height = Math.round(canvas.clientHeight * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
    }
    const { scale, left, top } = this.#fit();
    this.#pen.resetTransform();
    this.#pen.clearRect(0, 0, width, height);
    this.#pen.scale(devicePixelRatio, devicePixelRatio);
    this.#pen.transform(scale, 0, 0, scale, left, top);
  }

  /** @param {number} now */
  #draw(now) {
    this.#clear();
    const view = this.#viewAt(now);
    if (!view) {
      return;
    }
    this.#effects.follow(view, now);
    const { wakes, gemBirths, beams, bursts } = this.#effects;
    const { scale } = this.#fit();
    for (const [id, born] of gemBirths) {
      this.#paint((pen) => paintGem(pen, view.gems[id], now - born));
    }
    beams.forEach((beam) => this.#paint((pen) => paintBeam(pen, beam, now)));
    for (const [slot, wake] of wakes) {
      const ship = view.ships[slot];
      if (ship) {
        const isOwn = this.#player !== undefined && ship.player === this.#player;
        this.#paint((pen) => paintTrail(pen, slot, wake, now));
        this.#paint((pen) => paintShip(pen, slot, ship, { heading: wake.heading, isOwn, now }));
        this.#paint((pen) => paintName(pen, ship, { isOwn, scale }));
      }
    }
    bursts.forEach((burst) => this.#paint((pen) => paintBurst(pen, burst, now)));
  }

  /** @param {(pen: CanvasRenderingContext2D) => void} painter */
  #paint(painter) {
    this.#pen.save();
    painter(this.#pen);
    this.#pen.restore();
  }
}
