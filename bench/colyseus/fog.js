import { Encoder, schema, StateView, t } from "@colyseus/schema";
import { Body, World } from "./world.js";

const FIGHTERS = 60;
const ITEMS = 660;
const HERTZ = 30;
const SIZE = 3000;
const SIGHT = 500;
const [FIGHTER, BULLET, ITEM] = [0, 1, 2];

Encoder.BUFFER_SIZE = 64 * 1024; // Colyseus asks for more than its default to encode this world.

const Thing = schema(
  {
    id: t.uint32(),
    kind: t.uint8(),
    x: t.uint16(),
    y: t.uint16(),
    angle: t.uint8(),
    health: t.uint8(),
  },
  "Thing",
);
const State = schema({ things: t.map(Thing).view() }, "FogState");

/** The room of plugin/Fog.java. Only what moves is written to the state. */
export class Fog extends World {
  maxClients = FIGHTERS;
  state = new State();
  #fighters = [];
  #items = [];
  #bullets = [];
  #nextId = 0;
  #tick = 0;

  onCreate() {
    const spawn = (kind) => this.#add(Body.spawn(this.#newThing(kind), SIZE));
    this.#fighters = Array.from({ length: FIGHTERS }, () => spawn(FIGHTER));
    this.#items = Array.from({ length: ITEMS }, () => spawn(ITEM));
    this.run(HERTZ);
  }

  onJoin(client) {
    client.view = new StateView();
  }

  step() {
    this.#tick++;
    this.#fighters.forEach((fighter, id) => this.#fight(fighter, id));
    this.#bullets = this.#bullets.filter((bullet) => this.#fly(bullet));
    const bodies = this.#bodies();
    this.clients.forEach(({ view }, seat) => {
      const own = this.#fighters[seat];
      for (const body of bodies) {
        if (sees(own, body)) {
          if (!view.has(body.shown)) view.add(body.shown);
        } else if (view.has(body.shown)) {
          view.remove(body.shown);
        }
      }
    });
  }

  viewOf(client) {
    const own = this.#fighters[this.clients.indexOf(client)];
    const seen = this.#bodies().filter((body) => sees(own, body));
    return { things: Object.fromEntries(seen.map(({ shown }) => [shown.id, shown.toJSON()])) };
  }

  #bodies() {
    return this.#fighters.concat(this.#items, this.#bullets);
  }

  #fight(fighter, id) {
    fighter.angle += (Math.random() - 0.5) * 0.4;
    fighter.move(6);
    fighter.x = (fighter.x + SIZE) % SIZE;
    fighter.y = (fighter.y + SIZE) % SIZE;
    show(fighter);
    if ((this.#tick + id) % 6 === 0) {
      const bullet = new Body(this.#newThing(BULLET), fighter.x, fighter.y, fighter.angle);
      bullet.life = 33;
      this.#bullets.push(this.#add(bullet));
    }
  }

  /** Returns whether the bullet is still there. */
  #fly(bullet) {
    bullet.move(15);
    if (--bullet.life <= 0 || bullet.isOutside(SIZE)) {
      this.state.things.delete(String(bullet.shown.id));
      return false;
    }
    show(bullet);
    return true;
  }

  #newThing(kind) {
    return new Thing({ id: this.#nextId++, kind, health: 0 });
  }

  #add(body) {
    show(body);
    this.state.things.set(String(body.shown.id), body.shown);
    return body;
  }
}

function show({ shown, x, y, angle }) {
  shown.x = x | 0;
  shown.y = y | 0;
  shown.angle = (angle * 40) & 255;
}

function sees(own, body) {
  const dx = (body.x | 0) - own.x;
  const dy = (body.y | 0) - own.y;
  return dx * dx + dy * dy < SIGHT * SIGHT;
}
