import { confirmed, fill } from "./actions.js";
import { offer, post } from "./api.js";
import { badge, button, buttons, code, h, header, show, stack } from "./dom.js";
import { date } from "./format.js";
import { Table } from "./table.js";

/** @import { Row } from "./api.js" */

/** @param {string} player */
async function showData(player) {
  // It stays text, since JavaScript rounds whole numbers above 2^53.
  const text = await (await post("export", { player })).text();
  show(
    `Data of ${player}`,
    text,
    button("Export", () => offer(new Blob([text]), `${player}.json`)),
  );
}

/** @param {Row} row */
const actions = ({ player, ban }) =>
  buttons(
    button("Data", () => showData(player)),
    confirmed("Kick", player, { player }, "Their session ends, and they may log in again.", {
      "reason?": "What their client is told",
    }),
    ban
      ? confirmed("Unban", player, { player }, "They may log in again.")
      : confirmed("Ban", player, { player }, "Their session ends, and their logins are refused.", {
          reason: "What their client is told",
          "for?": "12h or 7d; by default, for good",
        }),
    confirmed(
      "Erase",
      player,
      { player },
      "Their data and logins are deleted. This can't be undone.",
    ),
  );

/** @param {Row} row */
const standing = ({ online, ban }) =>
  ban
    ? stack(badge(ban.until ? `banned until ${date(ban.until)}` : "banned", "bad"), ban.reason)
    : badge(online ? "online" : "offline", online ? "good" : "");

export function players() {
  const online = new Table(
    (row) => `${row.node} ${row.player}`,
    {
      Player: (row) => code(row.player),
      Gate: (row) => `${row.node}`,
      Address: (row) => row.address ?? badge("away", "warn"),
      Rooms: (row) => stack(...row.rooms.map(code)),
      "#Round trip": (row) => `${row.roundTripMillis} ms`,
      "": actions,
    },
    "Nobody is online.",
  );
  const found = new Table(
    (row) => row.player,
    {
      Player: (row) => code(row.player),
      Logins: (row) => stack(...row.logins.map(code)),
      Status: standing,
      "": actions,
    },
    "Nobody has exactly that id or login name.",
  );
  const query = h("input", {
    type: "search",
    placeholder: "Find by id or login name",
    ariaLabel: "Find",
  });
  query.oninput = () => dispatchEvent(new Event("stale"));
  const announce = confirmed("Announce", "to all", {}, "Everyone who is online gets it.", {
    text: "We restart in five minutes.",
  });
  return {
    content: [
      header("Players", "Who is online. A search finds those who aren't, too.", query, announce),
      online.element,
      found.element,
    ],
    refresh() {
      const wanted = query.value.trim();
      online.element.hidden = wanted !== "";
      found.element.hidden = wanted === "";
      return wanted ? fill(found, "find", { query: wanted }) : fill(online, "players");
    },
  };
}
