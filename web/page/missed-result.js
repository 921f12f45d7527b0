// Finds a result that came and went while this phone was asleep.

import { request } from "./api.js";
import { live, mayPlay, update } from "./live.js";
import { recall, remember } from "./memory.js";

/** The past game whose result this phone never showed, until the player has read it. */
export let missedGame = null;

export function forgetMissedGame() {
  missedGame = null;
  update();
}

export async function watchResults(state, afterBreak) {
  const awaited = recall("awaitedGame");
  const next = state.result ? state.game + 1 : state.game;
  if (next !== awaited) remember("awaitedGame", next);
  if (state.result) missedGame = null;
  if (!afterBreak || state.result || awaited === null || state.game <= awaited) return;
  if (live.access.known ? !mayPlay() : !recall("key")) return;
  const { games } = await request("games").catch(() => ({ games: [] }));
  missedGame = games.find(({ number, result }) => result && number >= awaited) ?? null;
  update();
}
