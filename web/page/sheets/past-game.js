// Steps through one game.

import { ask } from "../api.js";
import { button, html, setChildren } from "../dom.js";
import { t } from "../language.js";
import { reviewSheet } from "../learn/review.js";
import { endingInWords, resultInWords } from "../words.js";
import { download, note } from "./controls.js";
import { gameViewer } from "./game-viewer.js";
import { openSheet } from "./sheet.js";

export const gameSheet = (number) => ({
  title: t("Game {number}", { number }),
  facts: (state) => state.game === number && [state.moves, state.result],
  build() {
    const body = html("div", { class: "stack" });
    ask(`games/${number}`).then((game) => game && setChildren(body, viewer(game)));
    return body;
  },
});

function viewer(game) {
  const { elements, goTo } = gameViewer(game);
  goTo(game.moves.length);
  return [
    note(game.result ? `${resultInWords(game)}. ${endingInWords(game)}.` : t("This game has no result.")),
    game.carried_on && note(t("In this game the players said that the stones were right, and carried on from them.")),
    elements,
    button(t("Review this game"), () => openSheet(reviewSheet(game.number))),
    download(t("Download the record"), `games/${game.number}/record`),
  ];
}
