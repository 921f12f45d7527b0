import { command } from "../api.js";
import { Board } from "../board.js";
import { button, html, setChildren } from "../dom.js";
import { listed, t } from "../language.js";
import { mayPlay } from "../live.js";
import { preferences } from "../preferences.js";
import { download, heading, keyed, note, onOrOff, roomy } from "./controls.js";
import { enterTurn } from "./entries.js";
import { openSheet } from "./sheet.js";

export const sensorsSheet = {
  facts: (state) => [state.doubtful, state.ignored, state.board, state.brightness, state.sound, state.can_sound],
  build: (state) => [
    keyed(
      brightness(state.brightness),
      state.can_sound && sound(state),
      heading(t("A failing sensor")),
      note(t("Enter here the turn that it hides. Or tap a cell to stop reading it, and tap again to resume.")),
      button(enterTurn.title, () => openSheet(enterTurn)),
      cells(state),
      html("p", null, health(state)),
    ),
    heading(t("Reporting a misread turn")),
    note(t("The trace holds the recent sensor readings and commands. Download it soon afterwards.")),
    download(t("Download the trace"), "trace"),
  ],
};

const sound = (state) => [
  onOrOff(t("The board's own sound"), state.sound, (on) => command("sound", { on })),
  note(
    state.sim
      ? t("The demo's board plays its tones here, while this page's sound is on.")
      : t("Holding both gold buttons for two seconds switches it too."),
  ),
];

function brightness(level) {
  const words = html("span");
  const oninput = () =>
    setChildren(words, t("Brightness: {percent}%", { percent: Math.round(100 * slider.valueAsNumber) }));
  const onchange = async () => {
    if (await command("brightness", { level: slider.valueAsNumber })) return;
    slider.value = level;
    oninput();
  };
  const slider = html("input", { type: "range", min: 0.05, max: 1, step: 0.05, value: level, oninput, onchange });
  oninput();
  return html("label", null, words, slider);
}

function health({ doubtful, ignored }) {
  const doubts = doubtful.length
    ? t("Doubtful sensor: {cells}.", { cells: listed(doubtful) })
    : t("No sensor is in doubt.");
  return ignored.length ? [doubts, " ", t("Not reading {cells}.", { cells: listed(ignored) })] : doubts;
}

function cells({ setup, board: stones, doubtful, ignored }) {
  const toggle = (cell) => command("ignore", { cell, on: !ignored.includes(cell) });
  const board = new Board({ label: t("Sensors"), onCell: mayPlay() && toggle });
  board.show({ setup, seat: preferences.seat, stones, marks: { doubtful, ignored } });
  return roomy(board);
}
