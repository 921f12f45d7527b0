// A board that steps through a stored game.

import { Board } from "../board.js";
import { button, html, setAttributes, setChildren } from "../dom.js";
import { icon } from "../icons.js";
import { t } from "../language.js";
import { preferences } from "../preferences.js";
import { moveInWords, nameOf, other, parseMove, turnAfterPosition } from "../words.js";

/**
 * @typedef {Record<string, string>} Stones
 * @typedef {{moves: string[], boards: Stones[], players: Record<string, unknown>, setup: unknown}} PastGame As
 *   `GET /api/games/N` gives it.
 */

/**
 * @param {PastGame} game
 * @param {(turn: number) => Record<string, string>} [onTurn] Gives the cells to light at that turn.
 */
export function gameViewer(game, onTurn = () => ({})) {
  const last = game.moves.length;
  const board = new Board({ label: t("The position") });
  const caption = html("p", { class: "ask", role: "status" });
  const slider = html("input", { type: "range", min: 0, max: last, "aria-label": t("Turn") });

  /** @param {number} wanted */
  function goTo(wanted) {
    const turn = Math.min(last, Math.max(0, wanted));
    slider.value = turn;
    setAttributes(slider, { "aria-valuetext": t("Turn {turn} of {last}", { turn, last }) });
    setChildren(caption, describe(game, turn));
    board.show({ setup: game.setup, seat: preferences.seat, lights: onTurn(turn), ...picture(game, turn) });
  }

  /** @param {string} name @param {string} label @param {number} by */
  const stepper = (name, label, by) =>
    button(icon(name), () => goTo(slider.valueAsNumber + by), { "aria-label": label, "data-repeats": "" });
  slider.oninput = () => goTo(slider.valueAsNumber);
  const controls = [stepper("back", t("Previous turn"), -1), slider, stepper("forward", t("Next turn"), 1)];
  return { elements: [board.element, html("div", { class: "stepper" }, controls), caption], goTo };
}

/** @param {PastGame} game @param {number} turn */
function describe({ moves, boards, players }, turn) {
  if (turn === 0) return t("Before the first turn.");
  const side = moves.slice(0, turn).reduce((toPlay, move) => turnAfterPosition(move) ?? other(toPlay), "east");
  if (turnAfterPosition(moves[turn - 1])) {
    const words = { turn, last: moves.length, name: nameOf(players, side) };
    return t("Turn {turn} of {last}: the players carry on from these stones, with {name} to play.", words);
  }
  const who = nameOf(players, other(side));
  const acts = moveInWords(moves[turn - 1], boards[turn - 1]);
  return t("Turn {turn} of {last}: {name} {acts}.", { turn, last: moves.length, name: who, acts });
}

/** @param {PastGame} game @param {number} turn @returns {object} */
function picture({ moves, boards }, turn) {
  if (turnAfterPosition(moves[turn - 1])) return changes(boards[turn - 1], boards[turn]);
  const { origin, target, removals } = parseMove(moves[turn - 1]);
  return {
    stones: boards[turn],
    ghosts: Object.fromEntries(removals.map((/** @type {string} */ cell) => [cell, boards[turn - 1][cell]])),
    marks: { latest: target ? [target] : [], take: removals },
    arrow: origin ? [origin, target] : null,
  };
}

/** Frames the stones that are new, and shows faintly those that are gone. @param {Stones} before @param {Stones} stones */
function changes(before, stones) {
  const latest = Object.keys(stones).filter((cell) => stones[cell] !== before[cell]);
  return { stones, ghosts: before, marks: { latest } };
}
