// The way in to the first lesson, the last game's review and the puzzles.

import { ask, command } from "../api.js";
import { button, html, setChildren } from "../dom.js";
import { icon } from "../icons.js";
import { t, tn } from "../language.js";
import { mayPlay } from "../live.js";
import { heading, keyed, note } from "../sheets/controls.js";
import { closeSheet, openSheet } from "../sheets/sheet.js";
import { turnSoundOn } from "../sound.js";
import { reviewSheet } from "./review.js";

/** @import { Contents } from "../sheets/lazy.js" */

/**
 * @typedef {{id: string, goal: string, turns: number, solved: boolean}} Puzzle
 * @typedef {{lesson: Puzzle, puzzles: Puzzle[], no_lesson: string | null, no_puzzles: string | null}} Syllabus
 */

/** @type {Contents} */
export const learnSheet = {
  facts: ({ game, result, exercise }) => [game, result, exercise?.id, exercise?.stage === "solved"],
  build({ exercise }) {
    const body = html("div", { class: "stack" });
    Promise.all([ask("exercises"), mayPlay() ? ask("games") : { games: [] }]).then(([syllabus, history]) => {
      if (syllabus && history) setChildren(body, lesson(syllabus), review(history.games[0]), puzzles(syllabus));
    });
    return [exercise?.id && keyed(button(t("Leave, and go back to the game"), begin(null))), body];
  },
};

/** @param {string | null} id */
const begin = (id) => async () => (await command("exercise", { id })) && closeSheet();

/** @param {Syllabus} syllabus */
function lesson({ lesson: { id, solved }, no_lesson: misfit }) {
  const label = solved ? t("Take the lesson again") : t("Begin the lesson");
  const beginAloud = () => {
    turnSoundOn();
    begin(id)();
  };
  return [
    heading(t("First lesson")),
    note(misfit ?? t("Five short steps with the real stones, spoken aloud, teach you the whole game. A game in play is kept.")),
    !misfit && keyed(button(label, beginAloud, { class: solved ? "" : "primary" })),
  ];
}

/** @param {{number: number} | undefined} game */
const review = (game) =>
  game && [
    heading(t("Review")),
    button(t("Review the last game"), () => openSheet(reviewSheet(game.number))),
  ];

/** @param {Syllabus} syllabus */
function puzzles({ puzzles: all, no_puzzles: misfit }) {
  if (misfit) return [heading(t("Puzzles")), note(misfit)];
  const done = all.filter(({ solved }) => solved).length;
  const grades = [...new Set(all.map(gradeOf))].map((grade) => [
    html("h4", null, grade),
    html(
      "div",
      { class: "puzzles", role: "group", "aria-label": grade },
      all.map((puzzle, index) => gradeOf(puzzle) === grade && puzzleButton(puzzle, index + 1)),
    ),
  ]);
  return [
    heading(t("Puzzles")),
    note(t("Solved: {done} of {all}. The lights help you to set each one up.", { done, all: all.length })),
    keyed(grades),
  ];
}

/** @param {Puzzle} puzzle */
const gradeOf = ({ goal, turns }) =>
  goal === "win"
    ? tn("Win in {n} turn", "Win in {n} turns", turns)
    : tn("A code in {n} turn", "A code in {n} turns", turns);

/** @param {Puzzle} puzzle @param {number} number */
function puzzleButton({ id, solved }, number) {
  const label = solved ? t("Puzzle {number}, solved", { number }) : t("Puzzle {number}", { number });
  return button([number, solved && icon("tick")], begin(id), { class: solved && "solved", "aria-label": label });
}
