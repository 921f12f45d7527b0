// On a simulated board with presence sensors, the three buttons with which a side names its stone.

import { command } from "../api.js";
import { t } from "../language.js";
import { awaitsTurn, seating } from "../live.js";
import { codeOf, nameOf, parseMove, stoneName } from "../words.js";
import { simulatedStones } from "./arm.js";
import { held, isHand, lastPlaced } from "./hand.js";

/** @import { State } from "../sheets/lazy.js" */

const BUTTONS = ["left", "gold", "right"];

/** They stay with a side that has placed a stone until the next is picked up, so that it can correct the name. @param {State} state */
function sideAtHand(state) {
  const { side, cell } = /** @type {State} */ (lastPlaced ?? {});
  const latest = !state.board[cell] || parseMove(state.moves.at(-1)).target === cell;
  const stays = !held && latest && cell in simulatedStones(state);
  return held?.side ?? (stays ? side : (state.turn ?? "east"));
}

/** @param {State} state */
export function sideButtons(state) {
  if (!isHand(state) || state.sensors !== "presence" || !awaitsTurn(state)) return [];
  const side = sideAtHand(state);
  const { setup, players } = seating(state);
  return codeOf(setup, side).map((stone, index) => ({
    stone,
    act: () => command("sim", { button: `${side}-${BUTTONS[index]}` }),
    marks: {
      class: "side-button tight",
      "aria-label": t("{name}'s {stone} button", { name: nameOf(players, side), stone: stoneName(stone) }),
      "aria-pressed": state.named[side] === stone,
    },
  }));
}
