// Pairing without the card: the phone is given some cells, and its owner taps them with a stone.

import { pairWith, request } from "../api.js";
import { Board } from "../board.js";
import { button, html } from "../dom.js";
import { t } from "../language.js";
import { live, update } from "../live.js";
import { recallInTab, rememberInTab } from "../memory.js";
import { note } from "../sheets/controls.js";
import { closeSheet } from "../sheets/sheet.js";

/**
 * @import { Contents, State } from "../sheets/lazy.js"
 * @typedef {{ticket: string, status: string, cells: string[], done: number, slips: string[], down: string[], key?: string}} Progress
 */

const POLL_MILLISECONDS = 300;
/** @type {Record<string, string>} */
const ENDINGS = {
  wrong: t("Those were other cells. Lift the stone, and hold the phone as the picture shows the platform."),
  expired: t("The time is up."),
  interrupted: t("The board went back to the game, because a stone was left standing or something else was touched."),
};

/** @type {Progress | null} */
let progress = null;
let timer = 0;
let problem = "";
/** Whether the board, which watches until the first right tap, has seen a stone on another cell. */
let slippedEarly = false;

// A reload goes on with the try that was under way.
if (recallInTab("ticket")) follow();

/** @type {Contents} */
export const atTheTableSheet = {
  facts: () => [progress, problem, live.access],
  build(state) {
    if (live.access.paired) {
      return [say(t("This phone is paired.")), takeBack(), button(t("Done"), closeSheet, { class: "primary" })];
    }
    if (progress?.status === "waiting") return steps(state, progress);
    return [
      say(problem || (progress && ENDINGS[progress.status]) || ""),
      takeBack(),
      html("p", null, t("Take any stone from a reserve. You will touch four cells with it, one after another.")),
      note(t("This shows that you sit at the board. It plays no turn, as long as you begin on the right cell.")),
      button(t("Show the cells"), begin, { class: "primary" }),
    ];
  },
};

/** @param {string} text */
const say = (text) => text && html("p", { class: "tap-now", role: "status" }, text);

const takeBack = () => slippedEarly && note(t("If the board took the wrong cell for a turn, undo takes it back."));

/**
 * @param {State} state
 * @param {Progress} progress
 */
function steps(state, { cells, done, slips, down }) {
  const next = cells[done];
  const slip = slips.find((cell) => down.includes(cell) && !cells.slice(0, done).includes(cell));
  const lift = !next || down.includes(cells[done - 1]);
  const board = new Board();
  const lights = { ...(!lift && { [next]: "missing" }), ...(slip && { [slip]: "wrong" }) };
  board.show(/** @type {any} */ ({ setup: state.setup, stones: state.standing, lights }));
  let text = t("Put the stone on {cell}.", { cell: next });
  if (slip) text = t("That is {cell}. Lift the stone.", { cell: slip });
  else if (lift) text = t("Good. Now lift the stone.");
  const step = (/** @type {string} */ cell, /** @type {number} */ place) =>
    html("li", { class: place < done ? "done" : "", "aria-current": place === done && "step" }, cell);
  return [
    say(text),
    html("ol", { class: "taps" }, cells.map(step)),
    html("div", { class: "tap-board" }, board.element),
    note(t("The picture shows the platform from East's seat.")),
  ];
}

async function begin() {
  try {
    [progress, problem] = [await request("pairing", /** @type {any} */ ({ body: {} })), ""];
    rememberInTab("ticket", progress?.ticket);
    clearTimeout(timer);
    timer = setTimeout(follow, POLL_MILLISECONDS);
  } catch (error) {
    problem = /** @type {Error} */ (error).message;
  }
  update();
}

async function follow() {
  const body = { ticket: recallInTab("ticket") };
  // One lost answer must not end the try. The board says when it is over.
  const answer = await request("pairing", /** @type {any} */ ({ body })).catch(() => null);
  if (body.ticket !== recallInTab("ticket")) return;
  progress = answer ?? progress;
  slippedEarly ||= answer?.done === 0 && answer.slips.length > 0;
  if (!answer || answer.status === "waiting") timer = setTimeout(follow, POLL_MILLISECONDS);
  else rememberInTab("ticket", null);
  if (answer?.key) await pairWith(answer.key);
  update();
}
