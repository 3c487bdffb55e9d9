// Joins the page to the server: one match after another, for as long as the tab is open.
import { Client, TactusError } from "/client-js/tactus.js";
import { Controls } from "./controls.js";
import { Deck } from "./deck.js";
import { element, showBanner, showLink, showMatch, showScores } from "./panel.js";
import { Stage } from "./stage.js";
import { HERTZ } from "./view.js";

/** @import { Closed, Room } from "/client-js/tactus.js" */
/** @import { Score, View } from "./view.js" */

const [STEER, DASH, RENAME] = [1, 2, 3];
const ARENA = { type: 2010, top: 1, watchAgain: 2 };
/** The id of the record that `tactus record play` shows, and the start of any playback's. */
const PLAYBACK = "playback";
const BREAK_MILLIS = 6000;

const query = new URLSearchParams(location.search);
const field = /** @type {HTMLCanvasElement} */ (element("field"));
const nameBox = /** @type {HTMLInputElement} */ (element("name"));
const client = new Client(undefined, { silenceTimeout: 4000 });
const stage = new Stage(field);
const controls = new Controls(field, (event) => stage.locate(event), dash);
const deck = new Deck();

/** @type {Room<View> | undefined} */
let room;
let lastSteer = "";

function steer() {
  const ship = Object.values(room?.state?.ships ?? {}).find((one) => one.player === client.player);
  const direction = ship && controls.direction(ship);
  if (direction && JSON.stringify(direction) !== lastSteer && room?.send(STEER, direction)) {
    lastSteer = JSON.stringify(direction);
  }
}

function dash() {
  steer();
  room?.send(DASH);
}

function rename() {
  sessionStorage.setItem("arena.name", nameBox.value);
  nameBox.blur();
  room?.request(RENAME, { name: nameBox.value }).catch(console.warn);
}

/** @returns {Promise<Room<View>>} */
async function enter() {
  if (query.has("watch")) {
    const [oldest] = await client.list("arena");
    if (!oldest) {
      throw new TactusError(404, "no_room", "Waiting for a match to watch…");
    }
    return client.join(oldest.room, { spectate: true });
  }
  const given = ["seconds", "bots"].filter((option) => query.has(option));
  const options = Object.fromEntries(given.map((option) => [option, Number(query.get(option))]));
  return client.joinOrCreate("arena", { options, join: { name: nameBox.value } });
}

/**
 * @param {Room<View>} match
 * @returns {Promise<Closed>}
 */
function play(match) {
  room = match;
  lastSteer = "";
  stage.begin(client.player);
  showBanner("");
  /** @type {(view: View, tick: number) => void} */
  const show = (view, tick) => {
    stage.show(view, tick);
    showMatch(view, client.player);
  };
  if (match.state) {
    show(match.state, match.tick); // After a reload, the seat and its state come with the login.
  }
  match.onState(show);
  const showPause = () => showBanner(match.paused ? "The match is paused…" : "");
  showPause();
  match.onPaused(showPause);
  return new Promise((resolve) => match.onClosed(resolve));
}

/**
 * Shows a playback until it is left.
 *
 * @param {Room<View>} playback
 * @returns {Promise<Closed>}
 */
function watch(playback) {
  room = undefined;
  let lastTick = Infinity;
  const keepPace = () => {
    const { speed = 1, paused = false } = playback.position ?? {};
    stage.setSpeed(paused ? 0 : speed);
  };
  /** @type {(view: View, tick: number) => void} */
  const show = (view, tick) => {
    const { as, speed = 1 } = playback.position ?? {};
    // After a seek, nothing should glide or burst from where it was.
    if (tick < lastTick || tick > lastTick + HERTZ * Math.max(1, speed)) {
      stage.begin(as);
      keepPace();
    }
    lastTick = tick;
    stage.show(view, tick);
    showMatch(view, as);
  };
  if (playback.state) {
    show(playback.state, playback.tick);
  }
  playback.onState(show);
  playback.onPosition(keepPace);
  showBanner("");
  deck.load(playback);
  return new Promise((resolve) => playback.onClosed(resolve));
}

/** @param {Closed} closed */
function verdict({ outcome }) {
  /** @type {Score[]} */
  const [first, second] = outcome?.scores ?? [];
  if (!first) {
    return "That match is gone. On to the next…";
  }
  if (first.score === second?.score) {
    return `A draw at ${first.score}`;
  }
  return `${first.player === client.player ? "You win" : `${first.name} wins`} with ${first.score}`;
}

function showHighScores() {
  client
    .request(ARENA.type, ARENA.top)
    .then(({ scores }) => showScores(element("best"), scores, client.player), console.warn);
}

/**
 * Shows some words for a while, and gives whether the player asked to watch again meanwhile.
 *
 * @param {string} words
 * @param {boolean} [offersPlayback]
 * @returns {Promise<boolean>}
 */
async function takeBreak(words, offersPlayback = false) {
  if (client.status === "closed") {
    return false;
  }
  const button = element("again");
  showBanner(words);
  button.hidden = !offersPlayback;
  const isWanted = await new Promise((resolve) => {
    button.onclick = () => resolve(true);
    setTimeout(resolve, BREAK_MILLIS, false);
  });
  button.hidden = true;
  return isWanted;
}

async function playOneMatch() {
  showHighScores();
  // A reload leaves the playback that it cut short.
  await [...client.rooms.values()].find(({ id }) => id.startsWith(PLAYBACK))?.leave();
  const match = await enter();
  const closed = await play(match);
  if (await takeBreak(verdict(closed), Boolean(closed.outcome) && !query.has("watch"))) {
    const offer = await client.request(ARENA.type, ARENA.watchAgain, { room: match.id });
    await watch(await client.join(offer.room));
  }
}

async function showRecord() {
  const { reason } = await watch(await client.join(query.get(PLAYBACK) || PLAYBACK));
  await takeBreak(`The playback has stopped: ${reason}`);
}

nameBox.value =
  sessionStorage.getItem("arena.name") ?? `Pilot ${Math.floor(100 + Math.random() * 900)}`;
sessionStorage.setItem("arena.name", nameBox.value);
nameBox.hidden = query.has("watch") || query.has(PLAYBACK);
element("eject").hidden = query.has(PLAYBACK);
nameBox.addEventListener("change", rename);
setInterval(steer, 1000 / HERTZ);
setInterval(() => showLink(client.status, client.roundTrip), 1000);
client.onStatus((status, cause) => {
  lastSteer = ""; // The room stops the ship of a player who drops.
  showLink(status, client.roundTrip);
  if (status === "closed") {
    showBanner(`${cause?.message} Reload to play again.`);
  } else {
    showBanner(status === "reconnecting" ? "Reconnecting…" : "");
  }
});

while (client.status !== "closed") {
  try {
    if (!client.player) {
      await client.login();
    }
    await (query.has(PLAYBACK) ? showRecord() : playOneMatch());
  } catch (failure) {
    await takeBreak(/** @type {Error} */ (failure).message);
  }
}
