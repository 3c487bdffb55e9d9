import { Effects } from "./effects.js";
import { paintBurst, paintGem, paintShip, paintTrail } from "./paint.js";
import { Playback } from "./playback.js";
import { HEIGHT, WIDTH } from "./view.js";

/** @import { Point, View } from "./view.js" */

/** As in floor.svg, which lies behind the canvas so that no frame has to paint it. */
const BORDER = 24;

/** Draws the states that it is shown. It knows nothing of where they come from. */
export class Stage {
  #canvas;
  #pen;
  #playback = new Playback();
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
   * @param {string} [player] whose ship to mark
   */
  begin(player) {
    this.#player = player;
    this.#playback = new Playback();
    this.#effects = new Effects();
  }

  /** @param {number} speed 0 for paused */
  setSpeed(speed) {
    this.#playback.speed = speed;
  }

  /**
   * @param {View} view
   * @param {number} tick
   */
  show(view, tick) {
    this.#playback.add(view, tick, performance.now());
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
    const view = this.#playback.at(now);
    if (!view) {
      return;
    }
    this.#effects.follow(view, now);
    const { wakes, gemBirths, bursts } = this.#effects;
    for (const [id, born] of gemBirths) {
      this.#paint((pen) => paintGem(pen, view.gems[id], now - born));
    }
    for (const [slot, wake] of wakes) {
      const ship = view.ships[slot];
      if (ship) {
        const isOwn = this.#player !== undefined && ship.player === this.#player;
        this.#paint((pen) => paintTrail(pen, slot, wake, now));
        this.#paint((pen) => paintShip(pen, slot, ship, { heading: wake.heading, isOwn, now }));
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
