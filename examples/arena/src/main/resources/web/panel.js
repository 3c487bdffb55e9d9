// The page's text. Names only ever go into `textContent`.
import { colourOf } from "./view.js";

/** @import { Score, View } from "./view.js" */

/** @param {string} id */
export function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {number} seconds */
export function minutesAndSeconds(seconds) {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

/**
 * @param {View} view
 * @param {string} [player]
 */
export function showMatch({ secondsLeft, ships }, player) {
  setText(element("clock"), minutesAndSeconds(secondsLeft));
  const scores = Object.entries(ships)
    .map(([slot, ship]) => ({ ...ship, colour: colourOf(slot) }))
    .sort((one, other) => other.score - one.score);
  showScores(element("scores"), scores, player);
}

/**
 * @param {HTMLElement} list
 * @param {(Score & { colour?: string })[]} scores
 * @param {string} [player]
 */
export function showScores(list, scores, player) {
  while (list.children.length > scores.length) {
    list.lastElementChild?.remove();
  }
  scores.forEach((entry, place) => {
    const row = /** @type {HTMLElement} */ (list.children[place] ?? list.appendChild(newRow()));
    row.classList.toggle("own", player !== undefined && entry.player === player);
    row.style.setProperty("--colour", entry.colour ?? null);
    setText(row.children[0], entry.player ? entry.name : `${entry.name} (bot)`);
    setText(row.children[1], String(entry.score));
  });
}

/** @param {import("/client-js/tactus.js").Client} client */
export function showLink({ status, transport, roundTrip, loss }) {
  const isOnline = status === "online";
  const name = transport === "webtransport" ? "WebTransport" : "WebSocket";
  // A WebSocket resends what is lost, so its loss can't be known.
  const lost = transport === "webtransport" ? `, ${Math.round(100 * loss)}% loss` : "";
  element("status").className = status;
  setText(element("status"), isOnline ? `online by ${name}` : status);
  setText(
    element("network"),
    isOnline && roundTrip ? `${Math.round(roundTrip)} ms round trip${lost}` : "",
  );
}

/** @param {string} text empty for no banner */
export function showBanner(text) {
  element("banner").hidden = !text;
  setText(element("banner"), text);
}

function newRow() {
  const row = document.createElement("li");
  row.append(document.createElement("bdi"), document.createElement("b"));
  return row;
}

/**
 * Leaves the layout alone when nothing has changed, which is most ticks.
 *
 * @param {Element} target
 * @param {string} text
 */
function setText(target, text) {
  if (target.textContent !== text) {
    target.textContent = text;
  }
}
