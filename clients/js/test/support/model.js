import { ByteReader } from "../../src/bytes.js";
import { Seats } from "../../src/seats.js";
import { randomBelow } from "./random.js";

/** @typedef {{ x: number, y: number }} Ship */
/** @typedef {{ me?: Ship, other: { x: number } }} World */

/** A clock that a test moves by hand. Its timers can be made late, as a hidden tab's are. */
export class VirtualTime {
  shortestTimer = 0;
  #now = 12_345;
  /** @type {{ at: number, task: () => void }[]} */
  #tasks = [];

  now() {
    return this.#now;
  }

  /**
   * @param {number} millis
   * @param {() => void} task
   */
  after(millis, task) {
    return this.at(this.#now + Math.max(Math.ceil(millis), this.shortestTimer), task);
  }

  /**
   * @param {number} at
   * @param {() => void} task
   */
  at(at, task) {
    const due = { at, task };
    this.#tasks.splice(this.#tasks.findLastIndex((other) => other.at <= at) + 1, 0, due);
    return () => void (this.#tasks = this.#tasks.filter((other) => other !== due));
  }

  /** @param {number} millis */
  advance(millis) {
    const end = this.#now + millis;
    while (this.#tasks[0]?.at <= end) {
      const [{ at, task }] = this.#tasks.splice(0, 1);
      this.#now = at;
      task();
    }
    this.#now = end;
  }
}

/**
 * A real Room, and a model of the network and of the server's side of it. The room has the player's
 * ship, which inputs move, and another that moves by 1 at each tick.
 */
export class Model {
  time = new VirtualTime();
  // One way. Jitter over a tick's time reorders packets.
  latency = 60;
  jitter = 30;
  lossPercent = 10;
  hasDatagrams = true;
  isOnline = true;
  isRunning = true;
  isIdle = false;

  tick = 0;
  /** @type {Ship | undefined} */
  ship = { x: 0, y: 0 };
  /** @type {(ship: Ship, input: any) => Ship} */
  step = (ship, input) => ({ x: ship.x + (input.x ?? 0), y: ship.y });
  /** @type {{ input: any, seen: number, tick: number }[]} */
  applied = [];
  /** @type {{ input: any, seen: number }[]} */
  waiting = [];
  /** @type {{ via: string, first: number, count: number, bytes: number }[]} */
  sent = [];
  room;

  #below;
  #seats;
  #syncEvery;
  #otherX = 0;
  #shownInput = 0;
  #newestTick = -1;
  #stalledUntil = 0;
  #lastArrivals = { up: 0, down: 0 };

  constructor({ seed = 1, hertz = 20, syncEvery = 1, playback = false } = {}) {
    this.#below = randomBelow(seed * 7919);
    this.#syncEvery = syncEvery;
    const model = this;
    const link = {
      get maxDatagramBytes() {
        return model.hasDatagrams ? 1090 : 0;
      },
      sendBinary: this.#send.bind(this),
    };
    const network = {
      link: () => (this.isOnline ? link : undefined),
      roundTrip: () => 2 * this.latency + this.jitter,
    };
    this.#seats = new Seats(/** @type {any} */ (undefined), network, this.time, () => {});
    const info = { room: "42", kind: "game", tick_hertz: hertz, sync_every: syncEvery, playback };
    /** @type {import("../../src/tactus.js").Room<World>} */
    this.room = this.#seats.take(info);
    this.period = 1000 / hertz;
    const beat = () => {
      this.time.at(this.time.now() + this.period, beat);
      if (this.isRunning) {
        this.#onTick();
      }
    };
    this.time.at(this.time.now() + this.#below(50), beat);
  }

  /** A network with no jitter and no loss. */
  perfect() {
    this.jitter = this.lossPercent = 0;
    return this;
  }

  /**
   * Draws a frame each 10 ms, and gives what it read at each.
   *
   * @template T
   * @param {number} millis
   * @param {() => T} [read]
   */
  run(millis, read) {
    return Array.from({ length: millis / 10 }, () => {
      this.time.advance(10);
      return /** @type {T} */ (read?.());
    });
  }

  /** Packets are lost for this long, and the connection holds everything. @param {number} millis */
  stall(millis) {
    this.#stalledUntil = this.time.now() + millis;
  }

  /**
   * @param {number} action of type 1002
   * @param {unknown} data
   */
  push(action, data) {
    this.#seats.receive({ type: 1002, action, room: "42", data });
  }

  /** As after a move, a resume or a seek. The inputs that were waiting are gone. */
  sendWhole() {
    this.waiting = [];
    this.#sendState(true);
  }

  #onTick() {
    this.tick++;
    const next = this.waiting.shift();
    if (next) {
      this.applied.push({ ...next, tick: this.tick });
      this.ship &&= this.step(this.ship, next.input);
    }
    this.#otherX += this.isIdle ? 0 : 1;
    const hasNews = !this.isIdle || this.applied.length > this.#shownInput;
    if (this.tick % this.#syncEvery === 0 && hasNews) {
      this.#sendState(this.tick === this.#syncEvery);
    }
  }

  /** @param {boolean} isWhole */
  #sendState(isWhole) {
    const { tick, waiting, applied, ship } = this;
    const state = Object.freeze({ me: Object.freeze(ship), other: { x: this.#otherX } });
    const input = (this.#shownInput = applied.length);
    const isOnBaseline = this.hasDatagrams && !isWhole;
    const update = {
      room: "42",
      tick,
      state,
      input,
      waiting: waiting.length,
      isWhole,
      isOnBaseline,
    };
    this.#carry("down", isOnBaseline, () => {
      if (isWhole || tick > this.#newestTick) {
        this.#newestTick = tick;
        this.#seats.show(update);
      }
    });
  }

  /**
   * @param {Uint8Array} message
   * @param {string} via
   */
  #send(message, via) {
    const reader = new ByteReader(message);
    const text = (/** @type {number} */ length) => new TextDecoder().decode(reader.bytes(length));
    if (reader.u8() !== 4 || text(reader.u8()) !== "42") {
      throw new Error("not the inputs of room 42");
    }
    const first = reader.varint();
    /** @type {{ input: any, seen: number }[]} */
    const inputs = [];
    while (!reader.isAtEnd) {
      inputs.push({ seen: reader.varint() / 256, input: JSON.parse(text(reader.varint())) });
    }
    this.sent.push({ via, first, count: inputs.length, bytes: message.length });
    this.#carry("up", via === "packet", () => {
      const known = this.applied.length + this.waiting.length + 1 - first;
      if (known >= 0 && this.isRunning) {
        this.waiting = [...this.waiting, ...inputs.slice(known)].slice(0, 128);
      }
    });
    return true;
  }

  /**
   * A connection sends what was lost again, and all else waits behind it.
   *
   * @param {"up" | "down"} way
   * @param {boolean} isPacket
   * @param {() => void} deliver
   */
  #carry(way, isPacket, deliver) {
    const now = this.time.now();
    const isLost = this.#below(100) < this.lossPercent;
    let at = Math.max(now, this.#stalledUntil) + this.latency + this.#below(this.jitter + 1);
    if (!isPacket) {
      at = Math.max(this.#lastArrivals[way], at + (isLost ? 200 : 0));
      this.#lastArrivals[way] = at;
    } else if (isLost || now < this.#stalledUntil) {
      return;
    }
    this.time.at(at, () => this.isOnline && deliver());
  }
}
