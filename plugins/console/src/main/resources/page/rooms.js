import { PAGE, confirmed, fill } from "./actions.js";
import { read } from "./api.js";
import { badge, button, buttons, code, h, header, show } from "./dom.js";
import { span } from "./format.js";
import { Table } from "./table.js";

export function rooms() {
  const table = new Table(
    (row) => `${row.node} ${row.room}`,
    {
      Room: (row) => code(row.room),
      Kind: (row) =>
        h("span", {}, h("b", {}, row.kind), " ", row.isPrivate ? badge("private") : ""),
      Node: (row) => `${row.node}`,
      Record: (row) => (row.recorded ? badge("recorded", "good") : badge("none")),
      "#Players": (row) => `${row.players} / ${row.maxPlayers}`,
      "#Age": (row) => span((Date.now() - Date.parse(row.started)) / 1000),
      "": ({ room }) =>
        buttons(
          button("State", async () => show(`Room ${room}`, await read("room", { room }))),
          confirmed(
            "Move",
            `room ${room}`,
            { room },
            "Its players see a short pause, and play on.",
            { "to?": "A node's id; by default, a lightly loaded one" },
          ),
          confirmed("Close", `room ${room}`, { room }, "The match ends, and its players are told."),
        ),
    },
    "No room is open.",
  );
  const troubles = [
    trouble(
      "suspended",
      header("Suspended", "These matches can't play for now. Each is tried again by itself."),
      suspendedMatches(),
    ),
    trouble(
      "reports",
      header("Failed close reports", "Each is delivered again after the next reload or start."),
      failedReports(),
    ),
  ];
  return {
    content: [
      ...troubles.flatMap((one) => one.parts),
      header("Rooms", "Up to 1,000 of each node's, oldest first.", table.filter),
      table.element,
    ],
    refresh: async () => {
      await Promise.all(troubles.map((one) => one.refresh()));
      return fill(table, "rooms", { limit: PAGE });
    },
  };
}

/**
 * A table that is shown only while it has rows.
 *
 * @param {string} operation
 * @param {HTMLElement} title
 * @param {Table} table
 */
function trouble(operation, title, table) {
  const parts = [title, table.element];
  /** @param {boolean} hidden */
  const hide = (hidden) => parts.forEach((part) => (part.hidden = hidden));
  hide(true);
  return {
    parts,
    refresh: async () => hide(!(await fill(table, operation, { limit: PAGE })).rows.length),
  };
}

function failedReports() {
  return new Table(
    (row) => row.room,
    {
      Room: (row) => code(row.room),
      Kind: (row) => h("b", {}, row.kind),
      Service: (row) => row.service,
      Cause: (row) => row.cause,
      "#For": (row) => span((Date.now() - Date.parse(row.since)) / 1000),
      "": ({ room, report }) =>
        buttons(
          button("Report", async () => show(`Room ${room}`, report)),
          confirmed("Redeliver", `room ${room}`, { room }, "Its service is called again now."),
          confirmed("Discard", `room ${room}`, { room }, "Its service never hears of this close."),
        ),
    },
    "",
  );
}

function suspendedMatches() {
  /** @param {string} instant */
  const secondsTo = (instant) => (Date.parse(instant) - Date.now()) / 1000;
  return new Table(
    (row) => `${row.node} ${row.room}`,
    {
      Room: (row) => code(row.room),
      Kind: (row) => h("b", {}, row.kind),
      Node: (row) => `${row.node}`,
      Cause: (row) => row.cause,
      "#For": (row) => span(-secondsTo(row.since)),
      "#Next try": (row) => (row.nextTry ? span(secondsTo(row.nextTry)) : "now"),
      "": ({ room }) =>
        buttons(
          confirmed(
            "Retry",
            `room ${room}`,
            { room },
            "The match is restored from its record now.",
          ),
          confirmed("Close", `room ${room}`, { room }, "The match ends, and its players are told."),
        ),
    },
    "",
  );
}
