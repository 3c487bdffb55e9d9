import { element, minutesAndSeconds } from "./panel.js";

/** @import { Control, Position, Room } from "/client-js/tactus.js" */

/** @type {Record<string, number>} By itself, a slider would move by a millisecond. */
const KEY_MILLIS = { ArrowLeft: -5000, ArrowDown: -5000, ArrowRight: 5000, ArrowUp: 5000 };

/** The bar that controls a playback. */
export class Deck {
  #bar = element("deck");
  #toggle = element("toggle");
  #slider = /** @type {HTMLInputElement} */ (element("seek"));
  #speed = /** @type {HTMLSelectElement} */ (element("speed"));
  /** @type {Room | undefined} */
  #room;
  #isDragged = false;
  #isSeeking = false;

  constructor() {
    const slider = this.#slider;
    this.#toggle.addEventListener("click", () =>
      this.#control({ paused: !this.#room?.position?.paused }),
    );
    this.#speed.addEventListener("change", () =>
      this.#control({ speed: Number(this.#speed.value) }),
    );
    slider.addEventListener("pointerdown", () => (this.#isDragged = true));
    addEventListener("pointerup", () => (this.#isDragged = false));
    addEventListener("pointercancel", () => (this.#isDragged = false));
    slider.addEventListener("input", () => this.#seek());
    slider.addEventListener("keydown", (event) => {
      if (event.key in KEY_MILLIS) {
        event.preventDefault();
        slider.valueAsNumber += KEY_MILLIS[event.key];
        this.#seek();
      }
    });
    element("eject").addEventListener("click", () => this.#room?.leave().catch(console.warn));
  }

  /**
   * Shows the bar until the playback is left.
   *
   * @param {Room} room
   */
  load(room) {
    this.#room = room;
    this.#bar.hidden = false;
    room.onPosition((position) => this.#show(position));
    room.onClosed(() => (this.#bar.hidden = true));
    this.#control({ stay: true });
  }

  /** One seek is in flight at a time, so a drag stays under the connection's rate. */
  async #seek() {
    if (this.#isSeeking) {
      return;
    }
    this.#isSeeking = true;
    for (let sent; sent !== this.#slider.valueAsNumber;) {
      sent = this.#slider.valueAsNumber;
      await this.#control({ seek: sent });
    }
    this.#isSeeking = false;
  }

  /** @param {Control} changes */
  #control(changes) {
    return this.#room?.control(changes).catch(console.warn);
  }

  /** @param {Position} position */
  #show({ position, length, speed, paused }) {
    const [now, end] = [position, length].map((millis) => minutesAndSeconds(millis / 1000));
    element("elapsed").textContent = `${now} / ${end}`;
    this.#toggle.classList.toggle("paused", paused);
    this.#toggle.setAttribute("aria-label", paused ? "Play" : "Pause");
    this.#slider.max = String(length);
    this.#slider.setAttribute("aria-valuetext", now);
    if (!this.#isDragged && !this.#isSeeking) {
      this.#slider.valueAsNumber = position;
    }
    if (Number(this.#speed.value) !== speed) {
      if (![...this.#speed.options].some((option) => Number(option.value) === speed)) {
        this.#speed.add(new Option(`${speed}×`, String(speed)));
      }
      this.#speed.value = String(speed);
    }
  }
}
