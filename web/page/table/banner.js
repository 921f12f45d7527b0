// The words at the top: the last announcement, and what to do now.

import { byId, html, redraw, setChildren } from "../dom.js";
import { t, tn } from "../language.js";
import { live } from "../live.js";
import { standingNews, toldEvents } from "../news.js";
import { stoneIcon } from "../stones.js";
import { endingInWords, nameOf, resultInWords, seriesWinInWords, stoneName } from "../words.js";

const LARGEST_SCALE = 1.2;
const SMALLEST_SCALE = 0.55;
let fittedHeight = 0;

export function startBanner() {
  setChildren(byId("prompt"), t("Looking for the board…"));
  byId("log").setAttribute("aria-label", t("Earlier announcements"));
}

export function showBanner(state) {
  const [prompt, news] = wordsFor(state);
  Object.assign(document.body.dataset, { phase: state.phase, stage: state.exercise?.stage ?? "", current: live.current });
  byId("banner").classList.toggle("result", showsResult(state) || state.exercise?.stage === "solved");
  if (prompt !== byId("prompt").textContent || news !== byId("news").textContent) {
    setChildren(byId("prompt"), clauses(prompt));
    setChildren(byId("news"), news);
    fitWords();
  } else if (byId("banner").clientHeight !== fittedHeight) {
    fitWords();
  }
  redraw(byId("stale"), live.current, () => !live.current && t("Out of date. Looking for the board…"));
  const stake = state.next_game?.ready ? 0 : state.stake;
  redraw(byId("stake"), stake, () => [
    stoneIcon("gold"),
    html("b", null, stake),
    html("span", null, html("span", { class: "unseen" }, ` ${stoneName("gold")} `), t("at stake")),
  ]);
  const earlier = toldEvents(state).slice(-12).reverse();
  if ([news, prompt].includes(earlier[0]?.text)) earlier.shift();
  redraw(byId("log"), earlier, () => earlier.map(({ event, text }) => html("li", { class: event }, text)));
}

/** A prompt of two short clauses breaks between them, if it must break. */
function clauses(text) {
  const [, first, second] = text.match(/^(.{1,28},) (.{1,28})$/) ?? [];
  return first ? [html("span", null, first), " ", html("span", null, second)] : text;
}

/** What to do now, and the news that goes with it. */
function wordsFor(state) {
  const { phase, prompt, question, players, turn } = state;
  // A lesson's words need all the room, and the seats show a puzzle's reserves.
  if (state.exercise && !question) {
    const { id, stage, title } = state.exercise;
    return [prompt, stage === "playing" && id.startsWith("lesson") ? title : ""];
  }
  if (showsResult(state)) {
    const clear = t("Clear the platform and empty the chamber. Each side takes back its own colours and 3 gold.");
    const { winner, alternate } = state.series;
    const next = alternate && !state.next_game.chosen ? `${clear} ${t("Change sides for the next game.")}` : clear;
    if (winner) return [seriesWinInWords(players, winner), `${resultInWords(state)}. ${next}`];
    return [resultInWords(state), `${endingInWords(state)}. ${next}`];
  }
  if (phase === "over" && state.series.winner) return [prompt, `${seriesWinInWords(players, state.series.winner)}.`];
  if (phase === "over") return [prompt, t("Last game: {result}.", { result: resultInWords(state) })];
  if (phase === "taking") {
    const codes = state.events.findLast(({ event }) => event === "code")?.message?.params.codes.params.n ?? (state.due || 1);
    return [prompt, tn("{name} completed a code.", "{name} completed {n} codes at once.", codes, { name: nameOf(players, turn) })];
  }
  const news = question ?? (phase === "playing" ? standingNews(state) : null);
  return [prompt, news && news.text !== prompt ? news.text : ""];
}

const showsResult = (state) => !state.exercise && state.phase === "over" && !state.next_game?.ready;

/**
 * The banner keeps its height, so that the platform does not move under a finger. Long words shrink instead, and
 * it grows only for those that would otherwise be cut off.
 */
function fitWords() {
  const banner = byId("banner");
  byId("table").style.removeProperty("--overflow");
  for (let scale = LARGEST_SCALE; scale >= SMALLEST_SCALE; scale -= 0.04) {
    banner.style.setProperty("--scale", scale);
    if (banner.scrollHeight <= banner.clientHeight) break;
  }
  byId("table").style.setProperty("--overflow", `${banner.scrollHeight - banner.clientHeight}px`);
  fittedHeight = banner.clientHeight;
}

addEventListener("resize", fitWords);
