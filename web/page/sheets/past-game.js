// Steps through one game.

import { ask } from "../api.js";
import { button, html, setChildren } from "../dom.js";
import { t } from "../language.js";
import { reviewSheet } from "../learn/review.js";
import { live } from "../live.js";
import { endingInWords, resultInWords } from "../words.js";
import { download, note } from "./controls.js";
import { gameViewer } from "./game-viewer.js";
import { amend, forOwners } from "./people.js";
import { confirmFirst, openSheet } from "./sheet.js";

/** The game whose deletion is under way, which the board may no longer have. */
let deleting = null;

export const gameSheet = (number) => ({
  title: t("Game {number}", { number }),
  facts: (state) => state.game === number && [state.moves, state.result],
  build() {
    const body = html("div", { class: "stack" });
    if (deleting !== number) ask(`games/${number}`).then((game) => game && setChildren(body, viewer(game)));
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
    (game.result || game.number !== live.state.game) && forOwners(button(t("Delete this game"), () => askToDelete(game))),
  ];
}

function askToDelete({ number }) {
  const deleteIt = async () => {
    deleting = number;
    await amend("forget", { number }, t("The game is deleted."));
    deleting = null;
  };
  confirmFirst(
    t("Delete game {number}?", { number }),
    t("Its points are taken out of the series. This cannot be undone. Backups made earlier keep the game."),
    [[t("Delete the game"), deleteIt]],
  );
}
