// The rules in five pictures, drawn with this table's own colours and lit as the board would light them.

import { Board } from "../board.js";
import { button, html } from "../dom.js";
import { t } from "../language.js";
import { seating } from "../live.js";
import { heading, note } from "./controls.js";
import { learn } from "./entries.js";
import { openSheet } from "./sheet.js";

const CELLS = ["a1", "a2", "a3", "b1", "b2", "b3", "c1", "c2", "c3"];
const LIGHTS = [
  ["turn", t("A faint glow along one edge: it is that side's turn.")],
  ["last", t("A white flash: the turn has been read.")],
  ["legal", t("Green: the lifted stone may step here.")],
  ["code", t("Gold: a code.")],
  ["take", t("Pink: this stone may be removed.")],
  ["wrong", t("Red: lift this stone.")],
  ["missing", t("Blue: a stone belongs here.")],
  ["ask", t("Violet: the board has a question.")],
  ["hint", t("Turquoise: a hint, or the computer's turn.")],
  ["threat", t("Orange, in beginner's mode: the other side could complete a code here.")],
  ["unread", t("Pale grey: this cell's sensor is not being read.")],
];

export const howToPlaySheet = {
  facts: (state) => [seating(state).setup, state.sensors],
  build(state) {
    const { setup } = seating(state);
    return [
      button(t("Learn with the real stones"), () => openSheet(learn)),
      lessons(setup).map(([title, text, picture]) =>
        html(
          "div",
          { class: "lesson" },
          diagram(setup, title, picture),
          html("div", null, heading(title), note(text)),
        ),
      ),
      [...preparations(state), ...finePoints(setup)].map(([title, text]) => [heading(title), note(text)]),
      heading(t("The lights")),
      LIGHTS.map(([light, text]) => html("p", { class: "legend", "data-light": light }, text)),
    ];
  },
};

function lessons({ east: [left, right], west: [rival], steps }) {
  const code = {
    stones: { a1: left, b2: "gold", c3: right },
    lights: { a1: "code", b2: "code", c3: "code" },
  };
  const reach = steps === "any" ? ["a2", "b1", "b2"] : ["a2", "b1"];
  return [
    [
      t("Make your code"),
      t(
        "Your code is your two colours with gold between them: three neighbouring cells in a line, either way round.",
      ),
      code,
    ],
    [
      t("On your turn, place…"),
      t("Put any stone of your reserve on an empty cell. You start with 6 of each colour and 3 gold. East begins."),
      { stones: { a3: rival, a1: left, b2: "gold" }, marks: { latest: ["b2"] } },
    ],
    [
      t("…or step"),
      steps === "any"
        ? t("Move one of your stones, or any gold, to an empty cell beside it, diagonally too.")
        : t("Move one of your stones, or any gold, to an empty cell beside it, but not diagonally."),
      {
        stones: { c3: rival },
        ghosts: { a1: left },
        lights: Object.fromEntries(reach.map((cell) => [cell, "legal"])),
      },
    ],
    [
      t("A code removes a stone"),
      t(
        "For each code that your stone completes, sink an opposing stone in the chamber, or take a gold into your reserve, but not the gold just played. Stepping out and back in makes the code anew.",
      ),
      {
        stones: { ...code.stones, a3: rival, c1: rival },
        lights: { ...code.lights, a3: "take", c1: "take" },
        marks: { take: ["b2"] },
      },
    ],
    [
      t("Sink a whole colour to win"),
      t("A side with none left of one colour has lost. The winner scores a point for each gold on the platform."),
      { ...code, stones: { ...code.stones, c1: "gold" }, ghosts: { a3: rival } },
    ],
  ];
}

const preparations = ({ sensors }) => [
  [
    t("The code bank"),
    t(
      "Before a game, each side sets out one stone of each of its colours, with a gold between them, in its code bank. These three only show the code, and are never played. The rest are the reserve.",
    ),
  ],
  [
    t("Naming stones"),
    sensors === "presence"
      ? t(
          "This board cannot tell the stones apart. When you place one, press its button in your code bank, or tap it beside your name on this page. If you named the wrong one, name the right one at once. A step needs no name.",
        )
      : t("This board tells the stones apart by itself. If it is unsure, it asks: answer on this page, or with the stone's button."),
  ],
];

const finePoints = ({ touch }) => [
  [
    t("Second thoughts"),
    touch === "strict"
      ? t("This table has the house rule “strict touch”: a stone that has rested is played. Only Undo takes it back.")
      : t(
          "This table has the house rule “free touch”: for 3 seconds you may move the stone that you have just put down to another cell, unless you have removed a stone or the other side has begun. To take a turn back, use Undo.",
        ),
  ],
  [
    t("The other side's code"),
    t("If your gold completes the other side's code, nothing happens. A code counts only if its own side completes it."),
  ],
  [
    t("Passes and draws"),
    t(
      "A side that cannot move passes, and the board does that for it. There is no other pass. If neither side can move, the game is drawn. You may also agree a draw in the menu.",
    ),
  ],
  [t("If a stone goes astray"), t("Nothing illegal is ever played: the lights show the way back.")],
  [
    t("If the board is wrong"),
    t(
      "Tap “The stones are right”, and the game goes on from them. With no phone, the side to play holds its left and right buttons together for 2 seconds.",
    ),
  ],
  [t("Playing alone"), t("Under Computer and help in the menu, the computer can take either seat, even in the middle of a game.")],
  [
    t("Without a phone"),
    t(
      "Hold a gold button for 2 seconds for a hint. Before the first turn, hold a left button to seat the computer on that side. During a game, hold it twice while the other side is to play. Then press left or right to set its level. Hold the right one to send it away. Its stone flashes once, twice or three times: left, gold or right in its code.",
    ),
  ],
  [
    t("Beside each name"),
    t("A side's code. Small numbers count the reserve. Large ones count all that is left of a colour."),
  ],
];

function diagram(setup, label, picture) {
  const board = new Board({ label, bare: true });
  board.show({ setup: { ...setup, columns: 3, rows: 3, cells: CELLS }, ...picture });
  return board.element;
}
