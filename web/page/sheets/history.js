import { ask } from "../api.js";
import { button, html } from "../dom.js";
import { icon } from "../icons.js";
import { language, t, tn } from "../language.js";
import { standings } from "../learn/standings.js";
import { live, mayPlay } from "../live.js";
import { endingInWords, nameOf, resultInWords, scoreInWords, seriesWinInWords } from "../words.js";
import { heading, note } from "./controls.js";
import { pairing } from "./entries.js";
import { gameSheet } from "./past-game.js";
import { peopleSheet } from "./people.js";
import { openSheet } from "./sheet.js";

let oldestAskedFor = Infinity;

export const historySheet = {
  facts: (state) => [state.game, state.result, state.moves.length > 0, state.players, live.current, state.run],
  build(state) {
    if (!mayPlay()) {
      return [
        note(t("Past games are private: they say who played, and when. Pair this phone to see them.")),
        button(t("Pair a phone"), () => openSheet(pairing), { class: "primary" }),
      ];
    }
    const list = html("div", { class: "entries games" });
    const inPlay = !state.result && !state.exercise?.id && state.moves.length > 0 ? state.game : null;
    if (inPlay) list.append(entry(inPlay, t("This game"), t("Game {number}, being played", { number: inPlay })));
    addPage(list, "games", inPlay);
    return [standings(), button(t("People"), () => openSheet(peopleSheet)), list];
  },
};

/** `series` is that of the last game listed so far. */
async function addPage(list, path, inPlay, series) {
  const page = await ask(path);
  if (!page) return false;
  for (const game of page.games.filter(({ number }) => number !== inPlay)) {
    // The newest game of a series has its score.
    const score = scoreInWords(game.players);
    if (game.series !== series) list.append(heading(t("Series {number}: {score}", { number: game.series, score })));
    if (game.series_winner) list.append(html("p", { class: "note champion" }, seriesWinInWords(game.players, game.series_winner)));
    series = game.series;
    list.append(entry(game.number, resultInWords(game), details(game)));
  }
  if (!list.children.length) list.append(note(t("No games yet. Each one that you play is kept here.")));
  const oldest = page.games.at(-1)?.number;
  const addOlder = () => addPage(list, `games?before=${oldest}`, inPlay, series);
  if (page.more && !(oldest >= oldestAskedFor && (await addOlder()))) {
    const older = button(t("Older games"), async () => {
      older.disabled = true;
      oldestAskedFor = oldest;
      if (await addOlder()) older.remove();
      older.disabled = false;
    });
    list.append(older);
  }
  return true;
}

function details(game) {
  const { number, players, turns, played_at: playedAt } = game;
  const locale = navigator.languages.find((tag) => tag.startsWith(language)) ?? language;
  const day = playedAt && new Date(playedAt).toLocaleDateString(locale, { dateStyle: "short" });
  const sides = t("{east} v {west}", { east: nameOf(players, "east"), west: nameOf(players, "west") });
  const mark = game.carried_on && t("Carried on from the stones");
  return [t("Game {number}", { number }), sides, tn("{n} turn", "{n} turns", turns), endingInWords(game), mark, day]
    .filter(Boolean)
    .join(" · ");
}

function entry(number, title, small) {
  const words = html("span", null, title, html("small", null, small));
  return button([words, icon("forward")], () => openSheet(gameSheet(number)));
}
