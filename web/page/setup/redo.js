// Chooses the one part of a calibration that is to be done again.

import { button, html, redraw } from "../dom.js";
import { listed, t } from "../language.js";
import { live, seating } from "../live.js";
import { heading, note, roomy } from "../sheets/controls.js";
import { confirmFirst, openSheet } from "../sheets/sheet.js";
import { stoneIcon } from "../stones.js";
import { stoneName } from "../words.js";
import { act, liveView } from "./desk.js";
import { guideSheet } from "./guide.js";
import { platformPicture, showPlatform } from "./platform.js";

/** @param {string} [redo] Without it, unfinished work goes on. */
export const calibrate = async (redo) => (await act("calibrate", { redo })) && openSheet(guideSheet);

/**
 * @param {string} text
 * @param {() => unknown} goOn
 */
export const confirmDiscarding = (text, goOn) =>
  confirmFirst(t("Discard the unfinished calibration?"), text, [[t("Discard it"), goOn]]);

/** @param {string[]} cells Those by which the platform has outgrown its calibration. */
export const newCellsOffer = (cells) => [
  note(t("The board has yet to learn the new cells: {cells}. All the others are kept.", { cells: listed(cells) })),
  button(t("Calibrate the new cells"), () => calibrate(), { class: "primary" }),
];

export const redoSheet = {
  title: t("Redo a part"),
  build() {
    const { setup } = seating(live.state);
    let dropsWork = false;
    /** @param {string} part */
    const redo = (part) =>
      dropsWork
        ? confirmDiscarding(t("Only this part is redone, on the finished calibration."), () => calibrate(part))
        : calibrate(part);
    const board = platformPicture(redo);
    const whole = html("div", { class: "buttons" });
    const stones = [...setup.east, ...setup.west, "gold"].map((stone) =>
      button(stoneIcon(stone, setup), () => redo(stone), { "aria-label": stoneName(stone) }),
    );
    const children = [
      note(t("All the rest is kept.")),
      heading(t("One cell")),
      roomy(board),
      heading(t("One kind of stone")),
      html("div", { class: "row tray" }, stones),
      heading(t("The whole platform")),
      whole,
    ];
    return liveView("redo", children, (desk) => {
      dropsWork = Boolean(desk.workshop?.calibrated && desk.workshop.unfinished);
      showPlatform(board, desk);
      redraw(whole, desk.board?.has_leds ?? false, () => [
        button(t("The zeros"), () => redo("zeros")),
        desk.board?.has_leds && button(t("The lights"), () => redo("lights")),
        button(t("Everything"), beginAnew),
      ]);
    });
  },
};

const beginAnew = () =>
  confirmFirst(t("Calibrate from the start?"), t("A finished calibration stays in use until the new one is done."), [
    [t("Start again"), () => calibrate("all")],
  ]);
