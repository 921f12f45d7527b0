import { command } from "../api.js";
import { button, html } from "../dom.js";
import { icon } from "../icons.js";
import { t, tn } from "../language.js";
import { live, mayPlay } from "../live.js";
import { SIDES, nameOf } from "../words.js";
import { MENU } from "./entries.js";
import { closeSheet, confirmFirst, openSheet } from "./sheet.js";

const underWay = (state) => !state.result && (state.moves.length > 0 || state.phase === "taking");

const entries = (state) => MENU.filter(({ shown }) => shown?.(state) ?? true);

export const menuSheet = {
  title: t("Menu"),
  facts: (state) => [underWay(state), Boolean(state.result), Boolean(state.exercise?.id), entries(state)],
  build(state) {
    const tile = (name, label, act, enabled) =>
      button([icon(name), label], act, { disabled: !enabled && "" });
    const entry = ({ icon: name, sheet }) =>
      button([icon(name), sheet.title, icon("forward")], () => openSheet(sheet));
    const mayAct = mayPlay() && !state.exercise?.id;
    const mayEnd = mayAct && underWay(state);
    return [
      html(
        "div",
        { class: "row tiles" },
        tile("new", t("New game"), newGame, mayAct),
        tile("flag", t("Resign"), resign, mayEnd),
        tile("draw", t("Agree a draw"), agreeDraw, mayEnd),
      ),
      html("div", { class: "entries" }, entries(state).map(entry)),
      html("p", { class: "note" }, t("Maya Bridge {version}", { version: state.version })),
    ];
  },
};

const sends = (name, body) => async () => (await command(name, body)) && closeSheet();

export function newGame() {
  if (!underWay(live.state)) return sends("new-game")();
  const text = t(
    "This game is set aside. It scores nothing, unless it had already ended and has had no new turn since. Undo brings it back until the next game's first stone.",
  );
  confirmFirst(t("Start a new game?"), text, [[t("Start a new game"), sends("new-game")]]);
}

function resign() {
  const { players, computer } = live.state;
  const people = SIDES.filter((side) => side !== computer?.side);
  const choices = people.map((side) => [
    t("{name} resigns", { name: nameOf(players, side) }),
    sends("resign", { side }),
  ]);
  const text = ({ stake }) =>
    tn(
      "The other side wins the gold on the platform: {n} point.",
      "The other side wins the gold on the platform: {n} points.",
      stake,
    );
  confirmFirst(t("Resign?"), text, choices);
}

export function agreeDraw() {
  confirmFirst(t("Agree a draw?"), t("The game ends, and nobody scores."), [[t("We both agree"), sends("draw")]]);
}
