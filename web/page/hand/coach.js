// One line that tells a newcomer to the demo what the hand can do next.

import { byId, redraw, setAttributes } from "../dom.js";
import { t } from "../language.js";
import { absentStones, seating } from "../live.js";
import { stoneIcon } from "../stones.js";
import { nameOf } from "../words.js";
import { held, isHand, removalsDue, tidying, whereRemovalGoes } from "./hand.js";

const WORDS = {
  answer: () => t("Answer with the buttons below."),
  autoplay: () => t("Simulated hands are playing."),
  clear: () => t("Clear the platform to play again."),
  computer: () => t("You move the computer's stones for it."),
  fill: () => t("Tap a cell that is marked ↓."),
  lift: () => t("Tap a stone that is marked ↑."),
  name: () => t("Press the grey button for that stone."),
  place: () => t("Put it on an empty cell."),
  play: (state) =>
    t("Tap or drag one of {name}'s stones.", { name: nameOf(seating(state).players, state.turn ?? "east") }),
  putAway: whereRemovalGoes,
  putBack: () => t("Tap a faint stone to put it back."),
  remove: () => t("Tap or drag a stone that is marked ×."),
  setUp: () => t("Tap each faint stone to put it there."),
  step: () => t("Put it on a lit cell, or back where it was."),
  takeOff: () => t("Tap each stone to take it off."),
  wait: () => t("One moment…"),
};

export function showCoach(state) {
  const next = isHand(state) ? advice(state) : state.sim?.autoplay && "autoplay";
  const words = WORDS[next]?.(state);
  byId("table").classList.toggle("handled", isHand(state));
  setAttributes(byId("coach"), { "data-advice": next });
  redraw(byId("coach"), [words, held?.stone], () => [held && stoneIcon(held.stone), words]);
}

function advice(state) {
  const { phase, turn, result, computer, lights, next_game: next } = state;
  const lit = (role) => Object.values(lights).includes(role);
  if (phase === "offline") return null;
  if (state.exercise?.stage === "solved") return "takeOff";
  if (tidying(state) && state.fixes.length) return state.fixes.some((fix) => fix.do === "lift") ? "lift" : "setUp";
  if (held?.removal) return "putAway";
  if (phase === "asking") return "answer";
  if (state.prompt_message?.key === "prompt.name_it") return "name";
  if (lit("wrong") && !(held && lit("missing"))) return "lift";
  if (lit("missing")) return "fill";
  if (phase === "taking" && removalsDue(state) > 0) return "remove";
  if (phase === "taking" || phase === "fixing") return "wait";
  if (result && !next?.ready) return "clear";
  if (held?.cell && !held.astray && lit("legal")) return "step";
  if (Object.keys(absentStones(state)).length) return "putBack";
  if (held) return "place";
  return computer?.side === (turn ?? "east") ? "computer" : "play";
}
