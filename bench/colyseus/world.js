// What the rooms of `ships` and `fog` share.
import { Room } from "@colyseus/core";

export const STOP = 1;

/** A room that sends a patch at each tick. A subclass has `step()` and `viewOf(client)`. */
export class World extends Room {
  #stopped = false;

  run(hertz) {
    this.onMessage(STOP, (client) => {
      this.#stopped = true;
      return this.viewOf(client);
    });
    this.setTimestep(() => {
      if (!this.#stopped) this.step();
      this.broadcastPatch();
    }, 1000 / hertz);
    this.patchRate = null; // A timer of its own would drift against the ticks.
  }
}

/** The exact place of something. `shown` is its schema, which has what the players see of it. */
export class Body {
  life = 0;

  constructor(shown, x, y, angle) {
    this.shown = shown;
    this.x = x;
    this.y = y;
    this.angle = angle;
  }

  static spawn(shown, size) {
    const anywhere = () => Math.floor(Math.random() * size);
    return new Body(shown, anywhere(), anywhere(), Math.random() * 2 * Math.PI);
  }

  move(distance) {
    this.x += distance * Math.cos(this.angle);
    this.y += distance * Math.sin(this.angle);
  }

  isOutside(size) {
    return this.x < 0 || this.y < 0 || this.x >= size || this.y >= size;
  }
}
