import { schema, t } from "@colyseus/schema";
import { Body, World } from "./world.js";

const PLAYERS = 10;
const HERTZ = 20;
const SIZE = 65_536;

const Ship = schema({ x: t.uint16(), y: t.uint16() }, "Ship");
const State = schema({ ships: t.map(Ship) }, "ShipsState");

/** The room of plugin/Ships.java. */
export class Ships extends World {
  maxClients = PLAYERS;
  state = new State();
  #ships = Array.from({ length: PLAYERS }, () => Body.spawn(new Ship(), SIZE));

  onCreate() {
    this.#ships.forEach((ship, id) => this.state.ships.set(`p${id}`, ship.shown));
    this.run(HERTZ);
  }

  step() {
    for (const ship of this.#ships) {
      ship.angle += (Math.random() - 0.5) * 0.3;
      ship.move(328);
      if (ship.isOutside(SIZE)) {
        ship.angle += Math.PI;
        ship.move(328);
      }
      ship.shown.x = ship.x | 0;
      ship.shown.y = ship.y | 0;
    }
  }

  viewOf() {
    const ships = this.#ships.map((ship, id) => [`p${id}`, { x: ship.x | 0, y: ship.y | 0 }]);
    return { ships: Object.fromEntries(ships) };
  }
}
