// The settings that need no root: the platform, the colours, the house rules and the LED strip.

import { button, html, redraw } from "../dom.js";
import { t } from "../language.js";
import { live } from "../live.js";
import { choice, field, form, heading, note } from "../sheets/controls.js";
import { confirmFirst } from "../sheets/sheet.js";
import { toast } from "../toast.js";
import { act, liveView } from "./desk.js";
import { newCellsOffer } from "./redo.js";

/** @typedef {Record<string, any>} Choices By their keys in the settings file. */

const LARGEST = 9;
const COLOUR_FIELDS = ["east0", "east1", "west0", "west1"];
const ORDERS = ["grb", "rgb", "brg", "rbg", "gbr", "bgr"].flatMap((order) => [order, `${order}w`]);

export const settingsSheet = {
  title: t("Platform, colours and rules"),
  build() {
    const [body, offer] = [html("div"), html("div", { class: "stack" })];
    let offered = Infinity;
    return liveView("settings", [body, offer], ({ board, workshop }) => {
      redraw(body, board?.choices ?? null, () => board && settingsForm(board.choices, board.has_leds));
      const cells = workshop?.new_cells ?? [];
      redraw(offer, cells, () => cells.length > 0 && newCellsOffer(cells));
      if (cells.length > offered) offer.scrollIntoView({ block: "end" }); // It comes below the Save button.
      if (workshop) offered = cells.length;
    });
  },
};

/**
 * @param {Choices} saved
 * @param {boolean} hasLeds
 */
function settingsForm(saved, hasLeds) {
  const draft = { ...saved };
  /** @param {Record<string, string>} typed */
  const submit = (typed) => {
    const colours = COLOUR_FIELDS.map((name) => typed[name].normalize("NFKC").trim().toLowerCase());
    const objection = colours.map(objectionTo).find(Boolean);
    if (objection) {
      toast(objection);
      return;
    }
    draft["game.east"] = colours.slice(0, 2).join(" ");
    draft["game.west"] = colours.slice(2).join(" ");
    if (hasLeds) {
      draft["leds.count"] = Number(typed.count);
      draft["leds.order"] = typed.order;
      draft["leds.brightness"] = Number(typed.brightness) / 100;
    }
    save(saved, draft);
  };
  return form(
    submit,
    heading(t("Platform")),
    platformEditor(draft),
    heading(t("Colours")),
    colourFields("east", saved["game.east"], [t("East, left"), t("East, right")]),
    colourFields("west", saved["game.west"], [t("West, left"), t("West, right")]),
    note(t("A colour can be renamed without calibrating again.")),
    rule(draft, "game.steps", t("Steps"), [
      ["any", t("In any direction")],
      ["orthogonal", t("Never diagonally")],
    ]),
    rule(draft, "game.touch", t("A stone that is put down"), [
      ["free", t("May be moved on at once")],
      ["strict", t("Is played")],
    ]),
    hasLeds && ledFields(saved),
    html("button", { class: "primary" }, t("Save")),
  );
}

/** The board gets a side's colours as one text, and so cannot tell which field is at fault. @param {string} colour */
function objectionTo(colour) {
  const joined = colour.replaceAll(/[\s,-]/g, "");
  if (!joined) return t("Each of the four colours needs a name.");
  return joined !== colour && t("A colour is one word. For “{colour}”, write “{joined}”.", { colour, joined });
}

/**
 * @param {Choices} saved
 * @param {Choices} draft
 */
async function save(saved, draft) {
  /** @param {Choices} choices */
  const colours = (choices) => String(`${choices["game.east"]} ${choices["game.west"]}`.split(" ").sort());
  const changes = Object.fromEntries(Object.entries(draft).filter(([key, value]) => value !== saved[key]));
  const { moves, result } = /** @type {any} */ (live.state);
  const playing = moves.length > 0 && !result;
  const otherSet = "game.platform" in changes || colours(draft) !== colours(saved);
  const waits = playing && !otherSet && Object.keys(changes).some((key) => key.startsWith("game."));
  const send = async () =>
    (await act("settings", changes)) && toast(waits ? t("Saved. The colours and rules hold from the next game.") : t("Saved."));
  if (!(playing && otherSet)) send();
  else if (await act("settings", { ...changes, only_check: true })) {
    const text = t("The game on the table is set aside, unscored. It stays in the history.");
    confirmFirst(t("Change the set?"), text, [[t("Save"), send]]);
  }
}

/**
 * @param {string} side
 * @param {string} colours
 * @param {string[]} labels
 */
const colourFields = (side, colours, labels) =>
  html(
    "div",
    { class: "row" },
    colours
      .split(" ")
      .map((value, n) => field(labels[n], { name: side + n, value, required: "", maxlength: 20, autocapitalize: "off" })),
  );

/**
 * @param {Choices} draft
 * @param {string} key
 * @param {string} label
 * @param {string[][]} options
 */
function rule(draft, key, label, options) {
  const element = html("div");
  /** @param {string} value */
  const choose = (value) => {
    draft[key] = value;
    redraw(element, value, () => choice(label, options, value, choose));
  };
  choose(draft[key]);
  return [heading(label), element];
}

/** @param {Choices} saved */
const ledFields = (saved) => [
  heading(t("LED strip")),
  field(t("Pixels, with those that light no cell"), {
    type: "number",
    name: "count",
    min: 1,
    max: 300,
    required: "",
    value: saved["leds.count"],
  }),
  html(
    "label",
    null,
    t("Order of the colours"),
    html(
      "select",
      { name: "order" },
      ORDERS.map((value) => html("option", { value, selected: value === saved["leds.order"] && "" }, value.toUpperCase())),
    ),
  ),
  field(t("Greatest brightness"), {
    type: "range",
    name: "brightness",
    min: 1,
    max: 100,
    value: Math.round(100 * saved["leds.brightness"]),
  }),
];

/** Rows of "o" for a cell and "." for none, the far row first. @param {string} platform */
function gridOf(platform) {
  const [columns, rows] = platform.split("x").map(Number);
  return rows ? Array.from({ length: rows }, () => [..."o".repeat(columns)]) : platform.split("/").map((row) => [...row]);
}

/** @param {Choices} draft */
function platformEditor(draft) {
  const element = html("div", { class: "stack" });
  let grid = gridOf(draft["game.platform"]);

  /** @param {string[][]} changed */
  function show(changed) {
    grid = changed;
    const [columns, rows, map] = [grid[0].length, grid.length, grid.map((row) => row.join("")).join("/")];
    draft["game.platform"] = map.includes(".") ? map : `${columns}x${rows}`;
    redraw(element, map, () => [
      stepper(t("Columns: {count}", { count: columns }), columns, (n) => show(grid.map((row) => [...row, "o"].slice(0, n)))),
      stepper(t("Rows: {count}", { count: rows }), rows, (n) => show([[..."o".repeat(columns)], ...grid].slice(-n))),
      html("div", { class: "roomy" }, grid.map(cellRow)),
      note(t("Tap a place where your platform has no cell.")),
    ]);
  }

  /** @type {(row: string[], y: number) => Element} */
  const cellRow = (row, y) =>
    html(
      "div",
      { class: "cell-row" },
      row.map((mark, x) => {
        const toggle = () => {
          row[x] = mark === "o" ? "." : "o";
          show(grid);
        };
        return button(String.fromCharCode(97 + x) + (grid.length - y), toggle, { "aria-pressed": mark === "o" });
      }),
    );

  show(grid);
  return element;
}

/**
 * @param {string} label
 * @param {number} value
 * @param {(value: number) => void} change
 */
function stepper(label, value, change) {
  /** @type {(sign: string, name: string, next: number) => Element} */
  const step = (sign, name, next) =>
    button(sign, () => change(next), {
      "aria-label": name,
      "data-repeats": "",
      disabled: (next < 1 || next > LARGEST) && "",
    });
  return html(
    "div",
    { class: "size", role: "group", "aria-label": label },
    html("span", null, label),
    step("−", t("Fewer"), value - 1),
    step("+", t("More"), value + 1),
  );
}
