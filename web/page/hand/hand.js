// The page as a hand in the demo: what it holds, and what each tap does. It allows illegal acts, as a hand does.

import { t } from "../language.js";
import { absentStones, awaitsTurn, live, mayPlay, nextFix, update } from "../live.js";
import { recallInTab, rememberInTab } from "../memory.js";
import { clearToast, toast } from "../toast.js";
import { lift, put, simulatedStones, sink, untilSeen } from "./arm.js";

/**
 * Null, or a `stone` with the `cell` or the `side`'s reserve that it came from. With neither, the chamber.
 * A `removal` stays on the simulated board until it is put away, so the player may take any time over it.
 * A stone that was `astray` had been marked to lift, and never goes back to that cell.
 */
export let held = recallInTab("held");

export let lastPlaced = null;

export const isHand = (state) => Boolean(state.sim) && !state.sim.autoplay && mayPlay();

export function tapCell(cell) {
  const { state } = live;
  if (held?.removal && held.cell === cell) return hold(null);
  if (simulatedStones(state)[cell]) {
    pickFromCell(cell);
    if (held.astray && state.fixes.some((fix) => fix.cell === cell && fix.to === "chamber")) tapChamber();
    else if (tidying(state) || (held.astray && !wantedElsewhere(state))) hold(null);
    return;
  }
  if (held?.removal) return toast(whereRemovalGoes());
  const pictured = absentStones(state)[cell];
  if (pictured && pictured !== held?.stone && (!held || state.phase === "fixing" || state.lights[cell] === "missing")) {
    put(pictured, cell);
    return hold(held?.cell && wantedElsewhere(state) ? held : null);
  }
  if (held) dropOnCell(cell);
  else if (tidying(state)) toast(t("No stone is wanted on {cell}.", { cell }));
  else toast(t("First pick up a stone from a reserve, beside a player's name."));
}

export function dropOnCell(cell) {
  if (held.removal && held.cell === cell) return hold(null);
  if (simulatedStones(live.state)[cell]) return freeHand();
  if (held.removal) lift(held.cell);
  lastPlaced = held.side && { side: held.side, cell };
  put(held.stone, cell);
  hold(null);
}

export function tapReserve(side, stone) {
  if (held?.removal) putAway();
  else if (held?.side === side && held.stone === stone) hold(null);
  else pickFromReserve(side, stone);
}

export function dropInReserve() {
  if (held.removal) lift(held.cell);
  hold(null);
}

export function tapChamber() {
  if (!held) return pickFromChamber() || toast(t("Sunk stones stay in the chamber."));
  if (!held.cell && !held.side) return hold(null);
  if (held.removal) lift(held.cell);
  sink();
  hold(null);
}

export function pickFromCell(cell) {
  const { state } = live;
  const stone = simulatedStones(state)[cell];
  if (!stone) return false;
  if (removable(state, cell)) {
    // With two removals due, a second stone is no change of mind.
    if (held?.removal && held.cell !== cell && removalsDue(state) > 1) putAway();
    else freeHand();
    hold({ stone, cell, removal: true });
  } else {
    freeHand();
    hold({ stone, cell, astray: state.lights[cell] === "wrong" }, lift(cell));
  }
  return true;
}

export function pickFromReserve(side, stone) {
  const { state } = live;
  if (awaitsTurn(state) && !(state.next_game ?? state).reserves[side][stone]) {
    toast(t("There is no such stone left in that reserve."));
    return false;
  }
  freeHand();
  hold({ stone, side });
  return true;
}

export function pickFromChamber() {
  const stone = live.state.fixes.find((fix) => fix.from === "chamber")?.stone;
  if (!stone) return false;
  freeHand();
  hold({ stone });
  return true;
}

/** Lets go of the stone, as if it were laid on the table. */
export const letGo = () => hold(null);

/** Someone who reaches for another stone has changed their mind, so the first goes back if it belongs there. */
export function freeHand() {
  const { state } = live;
  if (held?.cell && !held.astray && !tidying(state) && !simulatedStones(state)[held.cell]) {
    const wanted = state.phase === "playing" ? state.board : absentStones(state);
    if (wanted[held.cell] === held.stone) {
      put(held.stone, held.cell);
      untilSeen(held.cell, true);
    }
  }
  hold(null);
}

/** Empties a hand whose stone the table has overtaken: by a restart, a new game, an undo or another phone. */
export function followTable(state) {
  if (!held) return;
  const stands = Boolean(simulatedStones(state)[held.cell]);
  const overtaken = held.removal ? !stands || !removable(state, held.cell) : stands;
  if (overtaken || held.at !== occasion(state) || !isHand(state)) keep(null);
}

export const chamberWanted = (state) =>
  held ? Boolean(held.removal) && held.stone !== "gold" : nextFix(state)?.from === "chamber";

/** The side whose reserve the hand should go to next, if any. */
export function wantedReserve(state) {
  if (!isHand(state)) return null;
  if (held) return held.removal && held.stone === "gold" ? state.turn : null;
  return awaitsTurn(state) && (state.result || state.moves.length < 2) ? (state.turn ?? "east") : null;
}

export const whereRemovalGoes = () =>
  held.stone === "gold" ? t("Put it in your reserve.") : t("Drop it in the chamber.");

/** Less those that the hand has just made, which the sensors have yet to see. */
export function removalsDue(state) {
  const stones = simulatedStones(state);
  return state.due - Object.keys(state.standing).filter((cell) => marked(state, cell) && !stones[cell]).length;
}

export const tidying = ({ exercise }) => ["setup", "solved", "returning"].includes(exercise?.stage);

const marked = ({ lights, also_take: alsoTake, hint }, cell) =>
  lights[cell] === "take" || alsoTake.includes(cell) || (Boolean(hint) && lights[cell] === "hint");

const removable = (state, cell) => state.phase === "taking" && marked(state, cell) && removalsDue(state) > 0;

/** Whether the way back needs a stone like the one in the hand on another cell. */
const wantedElsewhere = ({ fixes }) =>
  fixes.some((fix) => fix.do === "put" && fix.stone === held.stone && fix.cell !== held.cell);

function putAway() {
  lift(held.cell);
  if (held.stone !== "gold") sink();
  hold(null);
}

const occasion = ({ run, game }) => `${run} ${game}`;

function keep(stone) {
  held = stone;
  rememberInTab("held", stone);
}

async function hold(stone, lifting) {
  if (stone) clearToast();
  keep(stone && Object.assign(stone, { at: occasion(live.state) }));
  update();
  if ((await lifting) === false && held === stone) hold(null);
}
