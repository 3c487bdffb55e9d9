import { element } from "./panel.js";

const STORED = "arena.name";
const MAX_LENGTH = 16;

/** The box for the player's name, which lasts as long as the tab. */
export class NameBox {
  #box = /** @type {HTMLInputElement} */ (element("name"));

  /** @param {(name: string) => void} onChange */
  constructor(onChange) {
    const box = this.#box;
    box.value = sessionStorage.getItem(STORED) ?? `Pilot ${Math.floor(100 + Math.random() * 900)}`;
    this.#keep();
    box.addEventListener("change", () => onChange(this.#keep()));
    // The keys steer only when the box has let go of them.
    box.addEventListener("keydown", ({ key, isComposing }) => {
      if ((key === "Enter" || key === "Escape") && !isComposing) {
        box.blur();
      }
    });
  }

  /** What the box has, less all that the room would refuse. */
  get name() {
    const printable = this.#box.value.replace(/[\p{Cc}\p{Cs}]/gu, " ").trim();
    return [...printable].slice(0, MAX_LENGTH).join("") || "Pilot";
  }

  #keep() {
    this.#box.value = this.name;
    sessionStorage.setItem(STORED, this.name);
    return this.name;
  }
}
