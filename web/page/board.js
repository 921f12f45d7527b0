// A picture of the sun platform: stones, lights and marks. The table, the history and the rules all use it.

import { clickOnKey, redraw, setAttributes, setChildren, svg } from "./dom.js";
import { OUTLINES } from "./icons.js";
import { t } from "./language.js";
import { layout, pyramid } from "./pyramid.js";
import { stoneShape } from "./stones.js";
import { stoneName } from "./words.js";

const MEANINGS = {
  ask: t("in question"),
  code: t("part of a code"),
  doubtful: t("doubtful sensor"),
  hint: t("suggested"),
  ignored: t("sensor ignored"),
  legal: t("open to play"),
  missing: t("a stone belongs here"),
  take: t("may be removed"),
  threat: t("the other side could complete a code here"),
  wrong: t("lift this stone"),
};
/** Badges say by shape what the lights say by colour. */
const BADGES = {
  ask: "question",
  doubtful: "warning",
  missing: "down",
  take: "close",
  threat: "warning",
  wrong: "up",
};

export class Board {
  #cells = new Map();
  #arrows = svg("g", { class: "arrows" });
  #shape;
  #resizing = new ResizeObserver(() => this.element.style.setProperty("--zoom", this.element.getScreenCTM()?.a || 1));

  /** `onCell` makes the cells buttons. A `bare` platform has no pyramid around it. */
  constructor({ label = t("Sun platform"), onCell = null, bare = false } = {}) {
    Object.assign(this, { label, onCell, bare });
    this.element = svg("svg", { class: "board" });
  }

  /** `stones`, `ghosts` and `lights` go by cell, `marks` lists cells by kind, and `arrow` is two cells. */
  show({ setup, seat = "east", stones = {}, ghosts = {}, lights = {}, marks = {}, arrow = null }) {
    this.#build(setup, seat);
    const colours = [setup.east, setup.west];
    for (const [name, { cell, glow, piece, signs }] of this.#cells) {
      const [stone, light] = [stones[name], lights[name]];
      const ghost = ghosts[name] !== stone && ghosts[name];
      const marked = Object.keys(marks).filter((mark) => marks[mark].includes(name));
      const notes = [light, ...marked];
      const words = [
        name,
        stone ? stoneName(stone) : t("empty"),
        ...notes.map((note) => MEANINGS[note]),
        ghost && t("for {stone}", { stone: stoneName(ghost) }),
      ];
      setAttributes(cell, {
        class: ["cell", ...marked].join(" "),
        "data-light": light,
        "aria-label": words.filter(Boolean).join(", "),
      });
      redraw(glow, [light], () => light && lamp(light));
      redraw(piece, [stone, ghost, colours], () => pieces(stone, ghost, setup));
      redraw(signs, notes, () => badges(notes));
    }
    const { centre } = layout(setup, seat);
    redraw(this.#arrows, [arrow, this.#shape], () => arrow && arrowShape(...arrow.map(centre)));
  }

  #build(setup, seat) {
    const shape = [setup.cells, seat, Boolean(this.onCell)].join();
    if (shape === this.#shape) return;
    this.#shape = shape;
    const { viewBox, woodwork, lettering } = pyramid(setup, seat, this);
    const { centre } = layout(setup, seat);
    const inReadingOrder = (one, two) => centre(one)[1] - centre(two)[1] || centre(one)[0] - centre(two)[0];
    const names = [...setup.cells].sort(inReadingOrder);
    this.#cells = new Map(names.map((name) => [name, this.#cell(name, centre(name))]));
    setAttributes(this.element, { viewBox, role: this.bare ? "img" : "group", "aria-label": this.label });
    this.element.classList.toggle("tappable", Boolean(this.onCell));
    this.element.classList.toggle("wide", setup.columns > 6);
    // The size of the picture, in cells.
    const [, , wide, high] = viewBox.split(" ");
    this.element.style.setProperty("--wide", wide / 100);
    this.element.style.setProperty("--high", high / 100);
    // A new shape changes the zoom, though the size may stay.
    this.#resizing.disconnect();
    this.#resizing.observe(this.element);
    setChildren(
      this.element,
      woodwork,
      [...this.#cells.values()].map(({ cell }) => cell),
      lettering,
      this.#arrows,
    );
  }

  #cell(name, centre) {
    const [glow, piece, signs] = [svg("g"), svg("g"), svg("g")];
    const use = this.onCell
      ? { role: "button", tabindex: 0, onclick: () => this.onCell(name), onkeydown: clickOnKey }
      : { role: "img" };
    const cell = svg(
      "g",
      { ...use, "data-cell": name, transform: `translate(${centre})` },
      svg("rect", { class: "reach", x: -50, y: -50, width: 100, height: 100 }),
      tile("tile"),
      svg("circle", { class: "socket", r: 30 }),
      glow,
      piece,
      signs,
      svg("text", { class: "coordinate", x: 47, y: 46, "aria-hidden": true }, name),
    );
    return { cell, glow, piece, signs };
  }
}

const tile = (name) => svg("rect", { class: name, x: -46, y: -46, width: 92, height: 92, rx: 13 });

const lamp = (light) => [tile("lamp"), light === "legal" && svg("circle", { class: "dot", r: 10 })];

function pieces(stone, ghost, setup) {
  const shadow = ghost && svg("g", { class: stone ? "instead" : "ghost" }, stoneShape(ghost, setup));
  return [stone && svg("g", { class: "placed" }, stoneShape(stone, setup)), shadow];
}

function badges(notes) {
  const badge = (note, index) =>
    svg(
      "g",
      { class: `badge ${note}`, transform: `translate(${index ? -31 : 31} -31)` },
      svg("circle", { r: 17 }),
      svg("path", { d: OUTLINES[BADGES[note]], transform: "scale(1.15) translate(-12 -12)" }),
    );
  return [
    notes.includes("ignored") && svg("path", { class: "hatch", d: "M-40 0L0-40M-38 38L38-38M0 40L40 0" }),
    notes.filter((note) => BADGES[note]).map(badge),
  ];
}

function arrowShape([x, y], [toX, toY]) {
  const angle = (Math.atan2(toY - y, toX - x) * 180) / Math.PI;
  // It stays beside the stone that is to move, however far that goes.
  const share = 50 / Math.max(Math.abs(toX - x), Math.abs(toY - y));
  const transform = `translate(${x + share * (toX - x)} ${y + share * (toY - y)}) rotate(${angle})`;
  return svg("path", { d: "M-24-7H4v-13L28 0 4 20V7h-28z", transform });
}
