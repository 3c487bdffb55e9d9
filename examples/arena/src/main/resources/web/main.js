// Joins the page to the server: one match after another, for as long as the tab is open.
import { Client, TactusError } from "/client-js/tactus.js";
import { Controls } from "./controls.js";
import { Deck } from "./deck.js";
import { NameBox } from "./name.js";
import { element, showBanner, showLink, showMatch } from "./panel.js";
import { Pilot } from "./pilot.js";
import { showHighScores } from "./scores.js";
import { Stage } from "./stage.js";
import { HERTZ } from "./view.js";

/** @import { Closed, Room } from "/client-js/tactus.js" */
/** @import { Score, View } from "./view.js" */

const KIND = "arena";
const RENAME = 3;
const PLAYBACKS = { type: 2010, watchAgain: 2 };
const BREAK_MILLIS = 6000;

const query = new URLSearchParams(location.search);
const field = /** @type {HTMLCanvasElement} */ (element("field"));
const client = new Client(undefined, { silenceTimeout: 4000 });
const stage = new Stage(field);
const controls = new Controls(field, (event) => stage.locate(event));
const deck = new Deck();
const nameBox = new NameBox((name) => room?.request(RENAME, { name }).catch(console.warn));

/** @type {Room<View> | undefined} */
let room;
/** What the banner says while nothing is wrong with the connection or the match. */
let news = "";
/** Why the client has closed, once it has. */
let farewell = "";

/** @param {string} [words] by default, the last ones */
function say(words = news) {
  news = words;
  const isOffline = client.status === "reconnecting";
  const isPaused = room?.paused && !room.closed;
  showBanner(farewell || (isOffline ? "Reconnecting…" : isPaused ? "The match is paused…" : news));
}

/** @returns {Promise<Room<View>>} */
async function enter() {
  if (query.has("watch")) {
    const [oldest] = await client.list(KIND);
    if (!oldest) {
      throw new TactusError(404, "no_room", "Waiting for a match to watch…");
    }
    return client.join(oldest.room, { spectate: true });
  }
  const given = ["seconds", "bots"].filter((option) => query.has(option));
  const options = Object.fromEntries(given.map((option) => [option, Number(query.get(option))]));
  return client.joinOrCreate(KIND, { options, join: { name: nameBox.name } });
}

/**
 * Keeps the panel and the banner up to date with a room, until it ends.
 *
 * @param {Room<View>} shown
 * @returns {Promise<Closed>}
 */
function follow(shown) {
  room = shown;
  /** @param {View} view */
  const show = (view) => showMatch(view, shown.playback ? shown.position?.as : client.player);
  if (shown.state) {
    show(shown.state); // After a reload, the seat and its state come with the login.
  }
  shown.onState(show);
  shown.onPaused(() => say());
  say("");
  return new Promise((resolve) => shown.onClosed(resolve));
}

/** @param {Room<View>} match */
function play(match) {
  if (query.has("watch")) {
    const frames = match.interpolate();
    stage.begin(() => frames.value);
  } else {
    const pilot = new Pilot(match, client.player, controls, stage);
    stage.begin((now) => pilot.viewAt(now), client.player);
  }
  return follow(match);
}

/**
 * Shows a playback until it is left.
 *
 * @param {Room<View>} playback
 */
async function watch(playback) {
  if (playback.kind !== KIND) {
    await playback.leave();
    throw new Error(`That is a record of ${playback.kind}, and not of the arena.`);
  }
  const frames = playback.interpolate();
  const begin = () => stage.begin(() => frames.value, playback.position?.as);
  let lastTick = Infinity;
  begin();
  playback.onState((_view, tick) => {
    // After a seek, nothing should trail or burst from where it was.
    if (tick < lastTick || tick > lastTick + HERTZ * Math.max(1, playback.position?.speed ?? 1)) {
      begin();
    }
    lastTick = tick;
  });
  deck.load(playback);
  const { reason } = await follow(playback);
  if (reason !== "left") {
    await takeBreak(`The playback has stopped: ${reason}.`);
  }
}

/** @param {Closed} closed */
function verdict({ outcome, kicked, reason }) {
  /** @type {Score[]} */
  const [first, second] = outcome?.scores ?? [];
  if (!first) {
    return `${kicked ? "You have lost your seat" : "The match was closed"}: ${reason}.`;
  }
  if (first.score === second?.score) {
    return `A draw at ${first.score}`;
  }
  return `${first.player === client.player ? "You win" : `${first.name} wins`} with ${first.score}`;
}

/**
 * Shows some words for a while, and gives whether the player asked to watch again meanwhile.
 *
 * @param {string} words
 * @param {boolean} [offersPlayback]
 * @returns {Promise<boolean>}
 */
async function takeBreak(words, offersPlayback = false) {
  const button = element("again");
  say(words);
  button.hidden = !offersPlayback;
  const isWanted = await new Promise((resolve) => {
    button.onclick = () => resolve(true);
    setTimeout(resolve, BREAK_MILLIS, false);
  });
  button.hidden = true;
  return isWanted;
}

async function playOneMatch() {
  showHighScores(client).catch(console.warn);
  // A reload leaves the playback that it cut short.
  await [...client.rooms.values()].find(({ kind, playback }) => kind === KIND && playback)?.leave();
  const match = await enter();
  const closed = await play(match);
  showHighScores(client, closed.outcome?.scores).catch(console.warn);
  if (await takeBreak(verdict(closed), Boolean(closed.outcome) && !query.has("watch"))) {
    const offer = await client.request(PLAYBACKS.type, PLAYBACKS.watchAgain, { room: match.id });
    await watch(await client.join(offer.room));
  }
}

element("name").hidden = query.has("watch") || query.has("playback");
element("eject").hidden = query.has("playback");
setInterval(() => showLink(client), 1000);
client.onKicked((reason) => {
  if (reason === "replaced") {
    farewell = "You are playing in another tab. Reload to play here.";
  }
});
client.onStatus((status, cause) => {
  if (status === "closed") {
    farewell ||= `${cause?.message} Reload to play again.`;
  }
  showLink(client);
  say();
});

say("Joining…");
while (client.status !== "closed") {
  try {
    if (!client.player) {
      await client.login();
    }
    if (query.has("playback")) {
      // That is also the id of the record that `tactus record play` shows.
      await watch(await client.join(query.get("playback") || "playback"));
    } else {
      await playOneMatch();
    }
  } catch (failure) {
    await takeBreak(/** @type {Error} */ (failure).message);
  }
}
