import { command } from "../api.js";
import { html } from "../dom.js";
import { t } from "../language.js";
import { LEVELS, levelInWords } from "../learn/levels.js";
import { betweenGames, live, update } from "../live.js";
import { nameOf } from "../words.js";
import { choice, heading, keyed, note, onOrOff } from "./controls.js";
import { confirmFirst } from "./sheet.js";

const SEATS = [
  [null, t("Nobody")],
  ["east", t("East")],
  ["west", t("West")],
];
const LADDER = Object.keys(LEVELS).map((level) => [level, levelInWords(level)]);
/** The level for when the computer is next seated. */
let level = "gentle";

export const computerSheet = {
  facts: ({ computer, beginner }) => [computer?.side, computer?.level ?? level, beginner],
  build({ computer, beginner }) {
    const side = computer?.side ?? null;
    level = computer?.level ?? level;
    const chooseLevel = (chosen) => {
      if (side) return command("computer", { side, level: chosen });
      level = chosen;
      update();
    };
    return keyed(
      heading(t("The computer plays for")),
      choice(t("The computer plays for"), SEATS, side, seat),
      note(t("The lights and this page show its turn, and you move its stones for it. East begins.")),
      heading(t("Level")),
      html("div", { class: "levels" }, choice(t("Level"), LADDER, level, chooseLevel)),
      note(t("Each level wins about three games in four against the one before it.")),
      onOrOff(t("Beginner's mode"), beginner, (on) => command("beginner", { on })),
      note(t("Marks with ! the cells where the other side could complete a code next.")),
    );
  },
};

function seat(side) {
  const { players } = live.state;
  const send = () => command("computer", { side, level });
  if (!side || betweenGames(live.state) || players[side].computer) return send();
  confirmFirst(
    t("Shall the computer take over from {name}?", { name: nameOf(players, side) }),
    t("This game counts for whoever plays most of it."),
    [[t("Take over"), send]],
  );
}
