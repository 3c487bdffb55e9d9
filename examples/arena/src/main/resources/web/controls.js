/** @import { Input, Point } from "./view.js" */

/** By the key's place, so that WASD is the same four keys on any layout. */
const KEYS = {
  left: ["KeyA", "ArrowLeft"],
  right: ["KeyD", "ArrowRight"],
  up: ["KeyW", "ArrowUp"],
  down: ["KeyS", "ArrowDown"],
};

/** Nearer to the pointer than this, a ship eases off. */
const BRAKING_DISTANCE = 110;
const TAP_MILLIS = 250;

/** @param {EventTarget | null} target */
function isControl(target) {
  return target instanceof Element && target.matches("input, button, select");
}

/** The keyboard, the mouse and fingers, as inputs. The one used last steers. */
export class Controls {
  /** @type {Set<string>} */
  #held = new Set();
  /** @type {Map<number, Point>} The mouse, or the fingers in the order that they came. */
  #pointers = new Map();
  /** @type {Point} Where the ship was last steered, which is where a key shoots. */
  #ahead = { x: 0, y: -1 };
  /** @type {{ dash?: boolean, toward?: Point, shot?: Point | "ahead" }} Since the last input. */
  #pressed = {};
  #tapEnds = 0;

  /**
   * @param {HTMLElement} field
   * @param {(event: MouseEvent) => Point} locate
   */
  constructor(field, locate) {
    addEventListener("keydown", (event) => this.#press(event));
    addEventListener("keyup", (event) => this.#held.delete(event.code));
    addEventListener("blur", () => this.#held.clear());
    field.addEventListener("contextmenu", (event) => event.preventDefault());
    field.addEventListener("pointerdown", (event) => this.#point(event, locate(event)));
    field.addEventListener("pointermove", (event) =>
      this.#pointers.set(event.pointerId, locate(event)),
    );
    field.addEventListener("pointerleave", (event) => this.#pointers.delete(event.pointerId));
    field.addEventListener("pointerup", (event) => {
      if (event.timeStamp < this.#tapEnds) {
        this.#pressed = { dash: true, toward: locate(event) };
      }
    });
  }

  /**
   * What the player wants of a ship that is here. Each press is in one input only.
   *
   * @param {Point} ship
   * @returns {Input}
   */
  take(ship) {
    const { dash, shot, toward = this.#pointers.values().next().value } = this.#pressed;
    this.#pressed = {};
    const steer = toward && this.#held.size === 0 ? steerFor(ship, toward) : this.#steerByKeys();
    if (steer.x || steer.y) {
      this.#ahead = steer;
    }
    const ahead = { x: ship.x + 1000 * this.#ahead.x, y: ship.y + 1000 * this.#ahead.y };
    const target = shot === "ahead" ? ahead : shot;
    return { steer, dash, shootAt: target && { x: Math.round(target.x), y: Math.round(target.y) } };
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (isControl(event.target) || event.ctrlKey || event.metaKey) {
      return;
    }
    if (event.code === "Space") {
      this.#pressed.dash = true;
    } else if (event.code === "KeyF") {
      this.#pressed.shot = "ahead";
    } else if (Object.values(KEYS).flat().includes(event.code)) {
      this.#held.add(event.code);
      this.#pointers.clear();
    } else {
      return;
    }
    event.preventDefault();
  }

  /**
   * @param {PointerEvent} event
   * @param {Point} place
   */
  #point({ pointerId, pointerType, isPrimary, button, timeStamp }, place) {
    const isTouch = pointerType === "touch";
    if (isPrimary) {
      this.#pointers.clear();
    }
    this.#pointers.set(pointerId, place);
    this.#tapEnds = isTouch && isPrimary ? timeStamp + TAP_MILLIS : 0;
    if (!isPrimary || button === 2) {
      this.#pressed.shot = place;
    } else if (!isTouch) {
      this.#pressed.dash = true;
    }
  }

  #steerByKeys() {
    /** @param {string[]} keys */
    const pressure = (keys) => Number(keys.some((key) => this.#held.has(key)));
    return {
      x: pressure(KEYS.right) - pressure(KEYS.left),
      y: pressure(KEYS.down) - pressure(KEYS.up),
    };
  }
}

/**
 * It is rounded, to keep inputs short.
 *
 * @param {Point} ship
 * @param {Point} goal
 */
function steerFor(ship, goal) {
  const [x, y] = [goal.x - ship.x, goal.y - ship.y];
  const length = Math.max(BRAKING_DISTANCE, Math.hypot(x, y));
  return { x: Math.round((x / length) * 100) / 100, y: Math.round((y / length) * 100) / 100 };
}
