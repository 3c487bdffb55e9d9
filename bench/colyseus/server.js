// The peer of `ws-rooms`: the room of plugin/Relay.java, on Colyseus.
import { Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";

const PLAYERS = 10;
const HERTZ = 20;
const MOVE = 1;
const FRAME = 2;

class Relay extends Room {
  maxClients = PLAYERS;
  #moves = Array(PLAYERS).fill("0".repeat(19));
  #seated = 0;
  #tick = 1_000_000_000;

  onCreate() {
    this.onMessage(MOVE, (client, input) => {
      this.#moves[client.userData] = input.move;
    });
    this.setSimulationInterval(
      () => this.broadcast(FRAME, ++this.#tick + this.#moves.join("")),
      1000 / HERTZ,
    );
    this.patchRate = 0; // There is no state, so spare it the timer that looks for changes.
  }

  onJoin(client) {
    client.userData = this.#seated++;
  }
}

const transport = new WebSocketTransport({ pingInterval: 0 });
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
server.define("relay", Relay);
await server.listen(0, "127.0.0.1");
console.log(`tcp://127.0.0.1:${transport.server.address().port}`);
console.log("Colyseus ready");
