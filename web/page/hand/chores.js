// Runs of acts that the demo's hand offers to do in one tap.

import { t } from "../language.js";
import { awaitsTurn, live, update } from "../live.js";
import { parseMove } from "../words.js";
import { lift, put, simulatedStones, sink, until, untilSeen } from "./arm.js";
import { held, isHand, letGo } from "./hand.js";

/** The chore under way. Its button stays, so that nothing else comes under the finger. */
let begun = null;

export function choreFor(state) {
  if (!isHand(state)) return null;
  if (begun) return begun;
  const cells = Object.keys(simulatedStones(state));
  if (state.phase === "over" && !awaitsTurn(state) && cells.length) {
    return { label: t("Clear for a new game"), run: () => clear(cells) };
  }
  if (state.phase === "fixing" && state.fixes.length) {
    const midGame = state.moves.length > 0 || state.can_redo;
    if (state.exercise?.stage === "setup") return { label: t("Set it up"), run: () => mend(state) };
    return { label: midGame ? t("Put it right") : t("Clear the platform"), run: () => mend(state) };
  }
  const untouched =
    !held?.cell &&
    cells.length === Object.keys(state.standing).length &&
    cells.every((cell) => state.standing[cell]);
  if (awaitsTurn(state) && state.computer?.move && untouched) {
    return { label: t("Make its move"), run: () => play(state) };
  }
  return null;
}

export async function doChore() {
  const chore = choreFor(live.state);
  if (!chore || begun) return;
  begun = { label: chore.label, begun: true };
  letGo();
  await chore.run();
  begun = null;
  update();
}

async function clear(cells) {
  for (const cell of cells) if (!(await lift(cell))) return;
  await until(awaitsTurn);
}

async function mend({ fixes }) {
  for (const { do: act, cell, stone, to } of fixes) {
    const stands = Boolean(simulatedStones(live.state)[cell]);
    if (act === "lift" && stands) lift(cell);
    if (act === "put" && !stands) put(stone, cell);
    await untilSeen(cell, act === "put");
    if (stands && to === "chamber") await sink();
  }
  await until(({ phase }) => phase !== "fixing");
}

async function play({ computer, board, moves }) {
  const { stone, origin, target, removals } = parseMove(computer.move);
  if (origin) {
    lift(origin);
    untilSeen(origin, false);
  }
  put(stone ?? board[origin], target);
  for (const cell of removals) {
    until(({ phase }) => phase === "taking");
    lift(cell);
    untilSeen(cell, false);
    if (board[cell] !== "gold") sink();
  }
  await until((state) => state.moves.length !== moves.length);
}
