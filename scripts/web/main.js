// Joins the page to the room of rooms/four.lua, and to the ladder of service/ladder.lua.
import { Client } from "/client-js/tactus.js";
import { buildColumns, clearBoard, element, showGame, showLadder, showNews } from "./view.js";

/** @import { Closed, Room } from "/client-js/tactus.js" */
/** @import { Game } from "./view.js" */

const KIND = "four";
const DROP = 1;
const LADDER = { type: 2020, top: 1 };

const client = new Client();
const menu = /** @type {HTMLFieldSetElement} */ (element("menu"));
const nameBox = /** @type {HTMLInputElement} */ (element("name"));

/** @type {Room<Game> | undefined} */
let room;

/** What the page says while nothing is wrong with the connection or the match. */
let news = "Connecting…";
/** Why the client has closed, once it has. */
let farewell = "";

/** @param {string} [words] by default, the last ones */
function say(words = news) {
  news = words;
  const isOffline = client.status === "reconnecting";
  const wait = isOffline ? "Reconnecting…" : room?.paused ? "The game is paused…" : "";
  const trouble = farewell || wait;
  document.body.classList.toggle("offline", isOffline);
  document.querySelectorAll("#board, #menu").forEach((part) => {
    part.toggleAttribute("inert", Boolean(trouble));
  });
  showNews(trouble || news);
}

/** @param {Game} game */
function ownSide({ seats }) {
  return seats.findIndex(({ player }) => player === client.player) + 1;
}

/** @param {Game} game */
function show(game) {
  const side = ownSide(game);
  showGame(game, side);
  menu.disabled = game.seats.length === 2;
  if (game.turn) {
    say(game.turn === side ? "Your turn" : `${game.seats[game.turn - 1].name} is thinking…`);
  } else if (game.seats.length < 2) {
    say("Waiting for a rival. Try a second tab.");
  }
}

/**
 * @param {Game | undefined} game
 * @param {Closed} closed
 */
function verdict(game, { outcome, kicked, reason }) {
  if (!outcome || !game) {
    return `${kicked ? "You have lost your seat" : "The game was closed"}: ${reason}.`;
  }
  if (!outcome.winner) {
    return "A draw";
  }
  const { how, winner } = outcome;
  const cause = how === "time" ? " on time" : how === "left" ? " by forfeit" : "";
  return `${winner === ownSide(game) ? "You win" : `${game.seats[winner - 1].name} wins`}${cause}!`;
}

/** @param {unknown} failure */
function complain(failure) {
  say(/** @type {Error} */ (failure).message);
}

function refreshLadder() {
  client
    .request(LADDER.type, LADDER.top)
    .then(({ places }) => showLadder(places, client.player), console.warn);
}

/** @param {Room<Game>} match */
function play(match) {
  room = match;
  clearBoard();
  say("Joining…");
  if (match.state) {
    show(match.state);
  }
  match.onState(show);
  match.onPaused(() => say());
  match.onClosed((closed) => {
    room = undefined;
    if (match.state) {
      showGame({ ...match.state, turn: undefined }, ownSide(match.state));
    }
    if (closed.reason !== "left") {
      say(verdict(match.state, closed));
      menu.disabled = false;
      refreshLadder();
    }
  });
}

/** @param {boolean} isAgainstBot */
async function enter(isAgainstBot) {
  menu.disabled = true;
  sessionStorage.setItem("four.name", nameBox.value);
  const join = { name: nameBox.value };
  try {
    await room?.leave();
    play(
      await (isAgainstBot
        ? client.create(KIND, { options: { bot: true }, join, private: true })
        : client.joinOrCreate(KIND, { join })),
    );
  } catch (failure) {
    complain(failure);
    menu.disabled = false;
  }
}

buildColumns((column) => room?.request(DROP, column).catch(console.warn));
addEventListener("keydown", ({ key, target }) => {
  if (target !== nameBox) {
    element("columns").querySelectorAll("button")[Number(key) - 1]?.click();
  } else if (key === "Enter") {
    nameBox.blur();
  }
});
nameBox.value = sessionStorage.getItem("four.name") ?? "";
element("play-bot").onclick = () => enter(true);
element("play-person").onclick = () => enter(false);
client.onKicked((reason) => {
  if (reason === "replaced") {
    farewell = "You are playing in another tab. Reload to play here.";
  }
});
client.onStatus((status, cause) => {
  if (status === "closed") {
    farewell ||= `${cause?.message} Reload to play again.`;
  }
  say();
});

try {
  await client.login();
  // After a reload, the seat comes with the login. So do this tab's seats in other games.
  const seated = [...client.rooms.values()].find(({ kind }) => kind === KIND);
  say("Choose a rival");
  menu.disabled = Boolean(seated);
  if (seated) {
    play(seated);
  }
  refreshLadder();
} catch (failure) {
  say(`${/** @type {Error} */ (failure).message} Reload to try again.`);
}
