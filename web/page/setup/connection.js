// What stands in for a sheet's contents while the board cannot be read: the cause, and the way to the firmware.

import { button, html, svg } from "../dom.js";
import { t } from "../language.js";
import { note } from "../sheets/controls.js";
import { act } from "./desk.js";

/** @import { Desk } from "./desk.js" */

/** @param {Desk} desk */
export const isConnected = (desk) => Boolean(desk.workshop && !desk.workshop.offline && !desk.flashing);

/** @param {Desk} desk */
export const connectionFacts = (desk) => [
  isConnected(desk),
  desk.problem,
  desk.workshop?.offline,
  desk.flashing,
  desk.flashed,
];

/** @param {string} text */
export const trouble = (text) => html("p", { class: "trouble" }, text);

/** @param {Desk} desk */
export function connectionHelp(desk) {
  const cause = desk.problem ?? desk.workshop?.offline;
  if (desk.flashing) return [pico(), waiting(t("Putting the firmware on the Pico. Leave it plugged in."))];
  if (!cause) return waiting(t("Looking for the board…"));
  if (!desk.board) return trouble(cause.text);
  return [
    desk.board.has_firmware && pico(),
    trouble(cause.text),
    note(t("Nothing is lost. This goes on by itself as soon as the board answers.")),
    desk.board.has_firmware && [
      flashButton(desk),
      html(
        "details",
        null,
        html("summary", null, t("Is the Pico brand new?")),
        note(
          t(
            "Then it needs MicroPython first. Hold its BOOTSEL button while you plug it into a computer, and copy the MicroPython file for your Pico from micropython.org onto the drive that appears. Then plug it into the Pi.",
          ),
        ),
      ),
    ],
  ];
}

/** @param {Desk} desk */
export const flashButton = ({ flashed }) => [
  button(t("Put the firmware on the Pico"), () => act("flash"), { class: "primary" }),
  flashed && !flashed.ok && trouble(flashed.text),
];

/** @param {string} text */
const waiting = (text) => html("p", { class: "ask", role: "status" }, text);

/** A Pico on its USB cable, with its one button. */
const pico = () =>
  svg(
    "svg",
    { class: "figure", viewBox: "0 0 300 90", role: "img", "aria-label": t("A Pico on its USB cable") },
    svg("path", { d: "M0 70q30 0 40-14t34-11", fill: "none", stroke: "#888", "stroke-width": 7 }),
    svg("rect", { x: 70, y: 33, width: 34, height: 24, rx: 4, fill: "#555" }),
    svg("rect", { x: 112, y: 10, width: 170, height: 70, rx: 5, fill: "#1c7a43" }),
    svg("rect", { x: 104, y: 36, width: 24, height: 18, rx: 2, fill: "#c9ccd1" }),
    svg("path", { d: "M120 15h158M120 75h158", stroke: "#f3c243", "stroke-width": 5, "stroke-dasharray": "4 4" }),
    svg("rect", { x: 216, y: 32, width: 26, height: 26, rx: 2, fill: "#222" }),
    svg("rect", { x: 157, y: 27, width: 18, height: 13, rx: 6, fill: "#fff" }),
    svg("text", { x: 166, y: 58, fill: "#fff", "font-size": 15, "text-anchor": "middle" }, "BOOTSEL"),
  );
