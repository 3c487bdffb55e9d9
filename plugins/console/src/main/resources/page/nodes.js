import { confirmed } from "./actions.js";
import { Chart, colorOf } from "./chart.js";
import { badge, buttons, h, header } from "./dom.js";
import { bytes, millis, number, percent, span } from "./format.js";
import { Table } from "./table.js";

/** @import { Gathered, Row } from "./api.js" */

/** @param {number[]} values */
const sum = (...values) => values.reduce((a, b) => a + b, 0);

const charts = {
  load: new Chart("Load", percent, Math.max, 0.1),
  tick: new Chart("Tick time", millis, Math.max, 1),
  players: new Chart("Players", number, sum, 10),
  requests: new Chart("Requests a second", number, sum, 10),
};

const table = new Table(
  (row) => `${row.node}`,
  {
    Node: ({ node, tag }) => {
      const swatch = h("span", { className: "swatch" });
      swatch.style.background = colorOf(node);
      return h("span", {}, swatch, h("b", {}, `${node}`), ` ${tag}`);
    },
    Roles: (row) => row.roles.join(", "),
    State: ({ state }) => badge(state.toLowerCase(), state === "READY" ? "good" : "warn"),
    "#Load": (row) => percent(row.load),
    "#Players": (row) => number(row.players),
    "#Rooms": (row) => number(row.rooms),
    "#Heap": (row) => bytes(row.heapBytes),
    "#Up": (row) => span(row.uptimeSeconds),
    "": ({ node, state }) =>
      buttons(
        state === "DRAINING"
          ? confirmed("Undrain", `node ${node}`, { node }, "It takes players and rooms again.")
          : confirmed(
              "Drain",
              `node ${node}`,
              { node },
              "It makes no new rooms. In a cluster, it takes no new connections, and its recorded rooms move.",
            ),
      ),
  },
  "No node answers.",
);

/** @type {Map<number, Row>} */
let latest = new Map();

/** Takes the nodes' figures, on any view, so that the charts have no gaps. @param {Gathered} answer */
export function sample(answer) {
  const { rows } = answer;
  /** @type {[number, number][]} */
  const ticks = [];
  /** @type {[number, number][]} */
  const requests = [];
  for (const now of rows) {
    const then = latest.get(now.node);
    if (then && now.uptimeSeconds > then.uptimeSeconds) {
      const rise = (/** @type {string} */ count) => Math.max(0, now[count] - then[count]);
      requests.push([now.node, rise("requests") / rise("uptimeSeconds")]);
      if (rise("ticks")) {
        ticks.push([now.node, (1000 * rise("tickSeconds")) / rise("ticks")]);
      }
    }
  }
  latest = new Map(rows.map((row) => [row.node, row]));
  charts.load.add(rows.map((row) => [row.node, row.load]));
  charts.players.add(rows.map((row) => [row.node, row.players]));
  charts.tick.add(ticks);
  charts.requests.add(requests);
  table.show(rows);
  return answer;
}

/** Where a gate serves the games' pages, if one is known. */
export const gateAddress = () =>
  [...latest.values()].find((row) => row.web)?.web.replace(/0\.0\.0\.0|\[::\]/, location.hostname);

export const nodes = () => ({
  content: [
    header("Nodes", "The busiest node's load and tick time, and all nodes' players and requests."),
    h("div", { className: "charts" }, ...Object.values(charts).map((chart) => chart.element)),
    table.element,
  ],
});
