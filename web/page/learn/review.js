// A game's review: who was ahead, the turning point, and each mistake with a better turn.

import { ask, request } from "../api.js";
import { button, html, setAttributes, setChildren } from "../dom.js";
import { icon } from "../icons.js";
import { t } from "../language.js";
import { heading, note } from "../sheets/controls.js";
import { gameViewer } from "../sheets/game-viewer.js";
import { nameOf, parseMove } from "../words.js";
import { leadGraph } from "./graph.js";

/** @import { Sheet } from "../sheets/lazy.js" */
/** @import { PastGame } from "../sheets/game-viewer.js" */

/**
 * @typedef {{move: string, side: string | null, best: string, mark: string | null, lead: number, reason: {text: string} | null}} Turn
 * @typedef {{turns: Turn[], turning_point: number | null}} Review
 */

const ASK_AGAIN_AFTER = 400;

/** @param {number} number @returns {Sheet} */
export const reviewSheet = (number) => ({
  title: t("Review of game {number}", { number }),
  build() {
    const body = html("div", { class: "stack review" });
    fill(body, number);
    return body;
  },
});

/** Shows the progress until the review is ready, or its sheet is closed. @param {HTMLElement} body @param {number} number */
async function fill(body, number) {
  const bar = html("progress", { "aria-label": t("Review") });
  const words = note();
  setChildren(body, bar, words);
  try {
    do {
      const review = await request(`games/${number}/review`);
      if (review.turns) {
        const game = await ask(`games/${number}`);
        // The game in play may have gone on meanwhile.
        if (game?.moves.join() === review.turns.map((/** @type {Turn} */ { move }) => move).join()) {
          return setChildren(body, review.of ? contents(game, review) : note(t("No turn has been played.")));
        }
      }
      setAttributes(bar, { value: review.done, max: review.of });
      setChildren(words, t("Looking at each turn: {done} of {all}. You can play on meanwhile.", { done: review.done, all: review.of }));
      await new Promise((resume) => setTimeout(resume, ASK_AGAIN_AFTER));
    } while (body.closest("dialog[open]"));
  } catch (error) {
    const again = button(t("Try again"), () => fill(body, number), { class: "primary" });
    setChildren(body, note(/** @type {Error} */ (error).message), again);
  }
}

/** @param {PastGame} game @param {Review} review */
function contents(game, review) {
  const verdict = html("p", { class: "verdict", role: "status" });
  const graph = leadGraph(review, game.players, (turn) => viewer.goTo(turn));
  const viewer = gameViewer(game, (turn) => {
    const judged = review.turns[turn - 1];
    const label = judged && labelOf(review, turn);
    graph.show(turn);
    setChildren(verdict, label && html("b", null, label), " ", judged?.reason?.text);
    return judged?.mark ? betterTurn(judged.best) : {};
  });
  const entry = (/** @type {Turn} */ { side, reason }, /** @type {number} */ index) => {
    const who = t("Turn {turn}, {name}", { turn: index + 1, name: nameOf(game.players, side) });
    const words = html("span", null, `${who} · ${labelOf(review, index + 1)}`, html("small", null, reason?.text));
    return button([words, icon("forward")], () => {
      viewer.goTo(index + 1);
      graph.element.scrollIntoView();
    });
  };
  const mistakes = review.turns.map((turn, index) => turn.mark && entry(turn, index)).filter(Boolean);
  viewer.goTo(review.turning_point ?? game.moves.length);
  return [
    graph.element,
    viewer.elements,
    verdict,
    heading(t("Mistakes")),
    mistakes.length ? html("div", { class: "entries" }, mistakes) : note(t("The board found none.")),
  ];
}

/** @param {Review} review @param {number} turn */
function labelOf({ turns, turning_point: turningPoint }, turn) {
  const { mark } = turns[turn - 1];
  const marked = mark && (mark === "blunder" ? t("Blunder") : t("Mistake"));
  return [marked, turn === turningPoint && t("Turning point")].filter(Boolean).join(" · ");
}

/** Lit as a hint is. @param {string} best */
function betterTurn(best) {
  const { origin, target } = parseMove(best);
  return Object.fromEntries([origin, target].filter(Boolean).map((cell) => [cell, "hint"]));
}
