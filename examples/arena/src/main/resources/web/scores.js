import { element, showScores } from "./panel.js";

/** @import { Client } from "/client-js/tactus.js" */
/** @import { Score } from "./view.js" */

const HIGH_SCORES = { type: 2010, top: 1 };
const PLACES = 5;

/**
 * Shows the leaderboard. The service may hear of a match after its players do, so the scores of
 * one that has just ended are merged in.
 *
 * @param {Client} client
 * @param {Score[]} [latest]
 */
export async function showHighScores(client, latest = []) {
  /** @type {{ scores: Score[] }} */
  const { scores } = await client.request(HIGH_SCORES.type, HIGH_SCORES.top);
  const best = [...scores, ...latest.filter(({ player, score }) => player && score > 0)]
    .sort((one, other) => other.score - one.score)
    .filter(({ player }, place, all) => all.findIndex((one) => one.player === player) === place);
  showScores(element("best"), best.slice(0, PLACES), client.player);
}
