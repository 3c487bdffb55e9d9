// The peer of `ws-rooms`, `ships` and `fog`. Each room has a twin in the benchmarks' plugin.
import { Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { Fog } from "./fog.js";
import { Relay } from "./relay.js";
import { Ships } from "./ships.js";

const transport = new WebSocketTransport({ pingInterval: 0 });
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
server.define("relay", Relay);
server.define("ships", Ships);
server.define("fog", Fog);
await server.listen(0, "127.0.0.1");
console.log(`ws://127.0.0.1:${transport.server.address().port}`);
console.log("Colyseus ready");
