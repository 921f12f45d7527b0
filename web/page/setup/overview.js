// Set-up's first sheet. On a new board it is the way to the first game, in three steps.

import { button, html, redraw } from "../dom.js";
import { icon } from "../icons.js";
import { listed, t } from "../language.js";
import { live, seating, update } from "../live.js";
import { note } from "../sheets/controls.js";
import { pairing } from "../sheets/entries.js";
import { closeSheet, openSheet } from "../sheets/sheet.js";
import { stoneName } from "../words.js";
import { connectionFacts, connectionHelp, flashButton, isConnected, trouble } from "./connection.js";
import { DemoHand } from "./demo-hand.js";
import { act, liveView } from "./desk.js";
import { calibrate, confirmDiscarding, newCellsOffer, redoSheet } from "./redo.js";
import { sensorsSheet } from "./sensors.js";
import { settingsSheet } from "./settings.js";

/** @import { Sheet, State } from "../sheets/lazy.js" */
/** @import { Desk } from "./desk.js" */

/** The game and turn at which the players have agreed to a pause. */
let paused = "";

/** @param {State} state */
const turnOf = ({ game, moves }) => `${game} ${moves.length}`;

/** @param {State} state */
const wouldInterrupt = (state) =>
  state.hardware.status === "ready" && state.moves.length > 0 && !state.result && paused !== turnOf(state);

export const overviewSheet = {
  /** @param {State} state */
  facts: (state) => [live.access.paired, wouldInterrupt(state)],
  /** @param {State} state */
  build(state) {
    if (!live.access.paired) {
      return [
        html("p", null, t("Set-up takes the table key, even at an open table.")),
        button(pairing.title, () => openSheet(pairing), { class: "primary" }),
      ];
    }
    if (wouldInterrupt(state)) return askToPause(state);
    const [body, hand] = [html("div", { class: "stack" }), new DemoHand()];
    return liveView("overview", [body, hand.element], (desk) => {
      const { calibrated, unfinished, new_cells: newCells, old_firmware: oldFirmware } = desk.workshop ?? {};
      const facts = [connectionFacts(desk), desk.board, calibrated, unfinished, newCells, oldFirmware];
      redraw(body, [facts, seating(live.state).setup], () => (desk.board ? overview(desk) : connectionHelp(desk)));
      hand.show(desk, { stones: false });
    });
  },
};

/** @param {State} state */
function askToPause(state) {
  const pause = () => {
    paused = turnOf(state);
    update();
  };
  return [
    html("p", null, t("The board reads no turns while Set-up is open. The game is kept.")),
    button(t("Pause the game"), pause, { class: "primary" }),
  ];
}

/** @param {Desk} desk */
function overview(desk) {
  const connected = isConnected(desk);
  const { calibrated, unfinished, new_cells: newCells } = desk.workshop ?? {};
  const { setup } = seating(live.state);
  const set = t("{columns} by {rows} cells, with {colours}.", {
    columns: setup.columns,
    rows: setup.rows,
    colours: listed([...setup.east, ...setup.west].map(stoneName)),
  });
  return [
    html(
      "ol",
      { class: "first-steps" },
      step(t("Connect the board"), connected, connected ? connection(desk) : connectionHelp(desk)),
      step(t("Describe your set"), Boolean(calibrated || newCells?.length), [note(set), opens(settingsSheet)]),
      step(t("Calibrate"), Boolean(calibrated), connected && calibration(desk)),
    ),
    html("div", { class: "entries" }, opens(sensorsSheet), connected && (calibrated || unfinished) && opens(redoSheet)),
  ];
}

/** @param {Desk} desk */
const connection = (desk) =>
  desk.workshop.old_firmware
    ? [trouble(t("The Pico has older firmware.")), flashButton(desk)]
    : note(t("The board answers."));

/** @param {Desk} desk */
function calibration({ workshop: { calibrated, unfinished, new_cells: newCells }, board }) {
  const start = (/** @type {string} */ label) => button(label, () => calibrate(), { class: "primary" });
  const after = calibrated ? t("The board stays calibrated as it was before.") : t("What it has learnt so far is forgotten.");
  if (unfinished) {
    return [
      note(
        calibrated
          ? t("A new calibration is unfinished. Until it is done, the board plays with the old one.")
          : t("All that the board has learnt so far is kept."),
      ),
      start(t("Go on calibrating")),
      button(t("Discard the unfinished calibration"), () => confirmDiscarding(after, () => act("discard"))),
    ];
  }
  if (calibrated) return [note(t("The board is calibrated.")), button(t("Play"), closeSheet, { class: "primary" })];
  if (newCells.length) return newCellsOffer(newCells);
  const what = board.kit
    ? t("A kit knows its wiring, so the board only has to learn the stones. Have them at hand.")
    : t("The board learns which sensor and light serve each cell, and then the stones. Have them at hand.");
  return [note(what), start(t("Start calibrating"))];
}

/**
 * @param {string} title
 * @param {boolean} done
 * @param {unknown} contents
 */
const step = (title, done, contents) =>
  html("li", { class: done ? "stack done" : "stack" }, html("h3", null, title), contents);

/** @param {Sheet} sheet */
const opens = (sheet) => button([sheet.title, icon("forward")], () => openSheet(sheet), { class: "opens" });
