// Every sensor, live, with a test of the LEDs and what `maya-bridge doctor` finds.

import { button, html, redraw, setAttributes, setChildren } from "../dom.js";
import { listed, t } from "../language.js";
import { live, seating } from "../live.js";
import { heading, note, roomy } from "../sheets/controls.js";
import { sideName, stoneName } from "../words.js";
import { connectionFacts, connectionHelp, isConnected } from "./connection.js";
import { DemoHand } from "./demo-hand.js";
import { act, liveView } from "./desk.js";
import { platformPicture, showPlatform } from "./platform.js";

/** @import { Desk } from "./desk.js" */
/** @typedef {Record<string, any>} Sensor */

/** @type {Record<string, string>} */
const HEALTH = {
  ok: t("at rest"),
  stone: t("stone"),
  unused: t("unused"),
  stuck: t("stuck"),
  noisy: t("unsteady"),
  unclear: t("unclear"),
};

export const sensorsSheet = {
  title: t("Check the sensors and lights"),
  build() {
    /** @type {Record<string, any>[]} */
    let onBoard = [];
    const hand = new DemoHand();
    const board = platformPicture((cell) => hand.tap(cell));
    const simulated = roomy(board);
    const [help, problems, lights, findings] = [0, 1, 2, 3].map(() => html("div", { class: "stack" }));
    const grid = html("ul", { class: "sensor-grid", "aria-label": t("Sensors") });
    const [legend, switches] = [note(), note()];
    const scrolling = html("div", { class: "roomy", tabindex: 0, role: "group", "aria-label": t("Live readings") }, grid);
    const work = html("div", { class: "stack" }, scrolling, legend, switches, lights);

    /** @param {Desk} desk */
    function show(desk) {
      const { workshop } = desk;
      work.hidden = !isConnected(desk);
      simulated.hidden = !desk.demo;
      redraw(help, connectionFacts(desk), () => work.hidden && connectionHelp(desk));
      // While a check runs the last findings stay, so that nothing jumps.
      onBoard = workshop?.findings ?? (workshop ? onBoard : []);
      const found = [...(desk.findings ?? []), ...onBoard];
      redraw(problems, found, () => findingList(found.filter(({ ok }) => !ok)));
      redraw(findings, [found, work.hidden], () => [
        heading(t("Findings")),
        findingList(found.filter(({ ok }) => ok)),
        !work.hidden && checkAgain(),
      ]);
      hand.show(desk);
      if (desk.demo) showPlatform(board, desk);
      if (work.hidden) return;
      showGrid(grid, workshop, desk.board.linear);
      legend.textContent = desk.board.linear
        ? t("Each tile has the reading and its change from zero, then the noise (±) and the margin (↔): how far the reading may stray before it is misread.")
        : t("A sensor reads 1 under a stone.");
      switches.textContent = t("Stones through the chamber: {count}. Buttons down: {buttons}.", {
        count: workshop.pulses,
        buttons: buttonsInWords(workshop.pressed),
      });
      showLedTest(lights, desk);
    }
    return liveView("sensors", [help, problems, work, simulated, hand.element, findings], show);
  },
};

/**
 * By cell once the board is calibrated, and by input before that.
 * @param {HTMLElement} grid
 * @param {Record<string, any>} workshop
 * @param {boolean} linear
 */
function showGrid(grid, { sensors, calibrated, across }, linear) {
  const { columns, rows } = seating(live.state).setup;
  /** @param {Sensor} sensor */
  const placed = (sensor) => {
    const item = tile(sensor, linear);
    if (calibrated) item.style.gridArea = `${rows + 1 - sensor.cell[1]} / ${sensor.cell.charCodeAt(0) - 96}`;
    return item;
  };
  grid.style.setProperty("--across", calibrated ? columns : linear ? 4 : across);
  setChildren(grid, sensors.filter((/** @type {Sensor} */ { cell }) => cell || !calibrated).map(placed));
}

/**
 * @param {Sensor} sensor
 * @param {boolean} linear
 */
const tile = ({ name, cell, level, change, noise, margin, stone, health }, linear) =>
  html(
    "li",
    { "data-health": health, "data-sensor": cell ?? name },
    html("b", null, cell ?? name.replaceAll("GPIO", "")),
    html("span", null, linear ? `${level} ${change < 0 ? "" : "+"}${change}` : level),
    linear && html("span", null, `±${Math.ceil(noise / 2)}`, margin !== null && ` ↔${margin}`),
    html("i", null, stone && health === "stone" ? stoneName(stone) : HEALTH[health]),
  );

/**
 * @param {HTMLElement} element
 * @param {Desk} desk
 */
function showLedTest(element, { board, workshop: { lights } }) {
  element.hidden = !board.has_leds;
  redraw(element, Boolean(lights), () => [
    button(t("Test the LEDs"), () => act("lights", { on: !lights })),
    lights && html("p", { class: "ask" }),
  ]);
  setAttributes(element.firstElementChild, { "aria-pressed": Boolean(lights) });
  if (lights && element.lastElementChild) element.lastElementChild.textContent = lights.text;
}

/** @param {Record<string, any>[]} found */
const findingList = (found) =>
  found.length > 0 &&
  html(
    "ul",
    { class: "findings" },
    found.map(({ subject, text, ok, message }) =>
      html("li", { class: ok ? "fine" : "trouble", "data-finding": message.key }, html("b", null, subject), " ", text),
    ),
  );

const checkAgain = () => [
  note(t("The game's stones may stay during these checks. Take any others off.")),
  button(t("Check again"), () => act("check")),
];

/** @param {string[]} names Such as "east-left". */
function buttonsInWords(names) {
  const inWords = (/** @type {string} */ name) => {
    const [seat, place] = name.split("-");
    const side = sideName(seat);
    if (place === "gold") return t("{side} gold", { side });
    return place === "left" ? t("{side} left", { side }) : t("{side} right", { side });
  };
  return listed(names.map(inWords)) || t("none");
}
