import { Room } from "@colyseus/core";

const PLAYERS = 10;
const HERTZ = 20;
const MOVE = 1;
const FRAME = 2;

/** The room of plugin/Relay.java. */
export class Relay extends Room {
  maxClients = PLAYERS;
  #moves = Array(PLAYERS).fill("0".repeat(19));
  #seated = 0;
  #tick = 1_000_000_000;

  onCreate() {
    this.onMessage(MOVE, (client, input) => {
      this.#moves[client.userData] = input.move;
    });
    this.setTimestep(() => this.broadcast(FRAME, ++this.#tick + this.#moves.join("")), 1000 / HERTZ);
    this.patchRate = null; // There is no state, so spare it the timer that looks for changes.
  }

  onJoin(client) {
    client.userData = this.#seated++;
  }
}
