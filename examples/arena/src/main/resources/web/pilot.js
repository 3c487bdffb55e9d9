import { canShoot, flightOf, fly, modeOf } from "./flight.js";
import { GEM_REACH } from "./view.js";

/** @import { Prediction, Room } from "/client-js/tactus.js" */
/** @import { Controls } from "./controls.js" */
/** @import { Stage } from "./stage.js" */
/** @import { Flight, View } from "./view.js" */

/** A gem that the ship has touched comes back after this long, if the room still has it. */
const DOUBT_MILLIS = 1000;

/** Flies the player's ship ahead of the room, among rivals who are drawn a little in the past. */
export class Pilot {
  #match;
  #player;
  #controls;
  #stage;
  #others;
  /** @type {Prediction<Flight>} */
  #own;
  /** @type {Map<string, number>} When the ship touched each gem. */
  #touched = new Map();

  /**
   * @param {Room<View>} match
   * @param {string | undefined} player
   * @param {Controls} controls
   * @param {Stage} stage
   */
  constructor(match, player, controls, stage) {
    this.#match = match;
    this.#player = player;
    this.#controls = controls;
    this.#stage = stage;
    this.#others = match.interpolate();
    this.#own = match.predict({
      input: () => this.#input(),
      select: (view) => {
        const slot = this.#slotIn(view);
        return slot === undefined ? undefined : flightOf(view.ships[slot]);
      },
      step: fly,
    });
  }

  /**
   * @param {number} now
   * @returns {View | undefined}
   */
  viewAt(now) {
    const [view, flight] = [this.#others.value, this.#own.value];
    const slot = this.#slotIn(view);
    if (!view || !flight || slot === undefined) {
      return view;
    }
    const ship = { ...view.ships[slot], x: flight.x, y: flight.y, mode: modeOf(flight) };
    return {
      ...view,
      ships: { ...view.ships, [slot]: ship },
      gems: this.#gemsLeft(view, flight, now),
    };
  }

  #input() {
    const flight = this.#own.latest;
    const slot = this.#slotIn(this.#match.state);
    if (!flight || slot === undefined) {
      return undefined;
    }
    const input = this.#controls.take(flight);
    // This belongs here and not in `fly`, which runs again for each state that comes.
    if (input.shootAt && canShoot(flight)) {
      this.#stage.flash(slot, flight, input.shootAt);
    }
    return input;
  }

  /**
   * @param {View} view
   * @param {Flight} flight
   * @param {number} now
   */
  #gemsLeft({ gems }, { x, y, stunTicks }, now) {
    const left = Object.entries(gems).filter(([id, gem]) => {
      if (stunTicks === 0 && Math.hypot(gem.x - x, gem.y - y) < GEM_REACH) {
        this.#touched.set(id, now);
      }
      return now - (this.#touched.get(id) ?? -Infinity) > DOUBT_MILLIS;
    });
    return Object.fromEntries(left);
  }

  /** @param {View | undefined} view */
  #slotIn(view) {
    return Object.entries(view?.ships ?? {}).find(([, ship]) => ship.player === this.#player)?.[0];
  }
}
