/** @import { Point } from "./view.js" */

/** By the key's place, so that WASD is the same four keys on any layout. */
const KEYS = {
  left: ["KeyA", "ArrowLeft"],
  right: ["KeyD", "ArrowRight"],
  up: ["KeyW", "ArrowUp"],
  down: ["KeyS", "ArrowDown"],
};

/** Nearer to the pointer than this, a ship eases off. */
const BRAKING_DISTANCE = 110;

/** @param {EventTarget | null} target */
function isControl(target) {
  return target instanceof Element && target.matches("input, button, select");
}

/** The keyboard and the pointer, as a direction and a dash. The one used last steers. */
export class Controls {
  /** @type {Set<string>} */
  #held = new Set();
  /** @type {Point | undefined} */
  #pointer;

  /**
   * @param {HTMLElement} field
   * @param {(event: MouseEvent) => Point} locate
   * @param {() => void} onDash
   */
  constructor(field, locate, onDash) {
    addEventListener("keydown", (event) => {
      if (isControl(event.target) || event.ctrlKey || event.metaKey) {
        return;
      }
      if (event.code === "Space") {
        event.preventDefault();
        onDash();
      } else if (Object.values(KEYS).flat().includes(event.code)) {
        event.preventDefault();
        this.#held.add(event.code);
        this.#pointer = undefined;
      }
    });
    addEventListener("keyup", (event) => this.#held.delete(event.code));
    addEventListener("blur", () => this.#held.clear());
    field.addEventListener("pointermove", (event) => (this.#pointer = locate(event)));
    field.addEventListener("pointerleave", () => (this.#pointer = undefined));
    field.addEventListener("click", (event) => {
      this.#pointer = locate(event);
      onDash();
    });
  }

  /**
   * Where to steer a ship that is here. It is coarse, so that it seldom changes.
   *
   * @param {Point} ship
   * @returns {Point}
   */
  direction(ship) {
    if (!this.#pointer || this.#held.size > 0) {
      return {
        x: this.#pressure(KEYS.right) - this.#pressure(KEYS.left),
        y: this.#pressure(KEYS.down) - this.#pressure(KEYS.up),
      };
    }
    const x = this.#pointer.x - ship.x;
    const y = this.#pointer.y - ship.y;
    const length = Math.max(BRAKING_DISTANCE, Math.hypot(x, y));
    return { x: Math.round((x / length) * 10) / 10, y: Math.round((y / length) * 10) / 10 };
  }

  /** @param {string[]} keys */
  #pressure(keys) {
    return keys.some((key) => this.#held.has(key)) ? 1 : 0;
  }
}
