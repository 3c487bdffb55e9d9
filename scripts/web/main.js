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
    showNews(game.turn === side ? "Your turn" : `${game.seats[game.turn - 1].name} is thinking…`);
  } else if (game.seats.length < 2) {
    showNews("Waiting for a rival. Try a second tab.");
  }
}

/**
 * @param {Game} game
 * @param {Closed} closed
 */
function verdict(game, { outcome }) {
  if (!outcome?.winner) {
    return outcome ? "A draw" : "That game is over.";
  }
  const { how, winner } = outcome;
  const cause = how === "time" ? " on time" : how === "left" ? " by forfeit" : "";
  return `${winner === ownSide(game) ? "You win" : `${game.seats[winner - 1].name} wins`}${cause}!`;
}

/** @param {unknown} failure */
function complain(failure) {
  showNews(/** @type {Error} */ (failure).message);
}

async function refreshLadder() {
  const { places } = await client.request(LADDER.type, LADDER.top);
  showLadder(places, client.player);
}

/** @param {Room<Game>} match */
function play(match) {
  room = match;
  clearBoard();
  if (match.state) {
    show(match.state);
  }
  match.onState(show);
  match.onClosed((closed) => {
    room = undefined;
    if (match.state && closed.reason !== "left") {
      showGame({ ...match.state, turn: undefined }, ownSide(match.state));
      showNews(verdict(match.state, closed));
      menu.disabled = false;
      refreshLadder().catch(complain);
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
  }
});
nameBox.value = sessionStorage.getItem("four.name") ?? "";
element("play-bot").onclick = () => enter(true);
element("play-person").onclick = () => enter(false);
client.onStatus((status, cause) => {
  document.body.classList.toggle("offline", status === "reconnecting");
  if (status === "closed") {
    showNews(`${cause?.message} Reload to play again.`);
  }
});

try {
  await client.login();
  // After a reload, the seat comes with the login.
  const [seated] = client.rooms.values();
  showNews("Choose a rival");
  menu.disabled = Boolean(seated);
  if (seated) {
    play(seated);
  }
  await refreshLadder();
} catch (failure) {
  complain(failure);
}
