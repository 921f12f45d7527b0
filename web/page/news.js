// Which announcements still hold. An instruction lives in the prompt, and is gone as soon as it is carried out.

/** @import { State } from "./sheets/lazy.js" */

/**
 * An event of docs/api.md.
 * @typedef {Record<string, any>} News
 */

/** The last notice, and how the table stood when this page first saw it. */
let noticed = { id: "", situation: "" };

/**
 * The events without the undo that opens a correction, once the corrected turn has come to say it all.
 * @param {State} state
 * @returns {News[]}
 */
export function toldEvents(state) {
  /** @type {News[]} */
  const events = state.events;
  const last = events.findLastIndex(({ event, corrected }) => event === "move" && corrected);
  return events.filter(({ event, corrected }, index) => !(event === "undo" && corrected && index < last));
}

/** The last announcement that is still true, if any. @param {State} state @returns {News | undefined} */
export function standingNews(state) {
  for (const news of toldEvents(state).reverse()) {
    if (news.event === "move") return news.move === state.moves.at(-1) ? news : undefined;
    if (news.event === "game_over") return undefined;
    if (news.event === "undo") return nothingSince(news, state) ? news : undefined;
    if (news.event === "notice" && !news.passing && nothingSince(news, state)) return news;
  }
  return undefined;
}

/**
 * Whether a fault is mended, a question answered, or an instruction overtaken by later news.
 * @param {News} news
 * @param {State} state
 */
export const settled = ({ id, event, passing }, { phase, fixes, question, events }) =>
  (event === "fault" && phase !== "fixing" && !fixes.length) ||
  (event === "question" && !question) ||
  Boolean(passing && events.at(-1)?.id > id);

/** @param {News} notice @param {State} state */
function nothingSince(notice, { run, events, game, moves, standing, computer, ignored, doubtful }) {
  const situation = JSON.stringify([game, moves, standing, computer, ignored, doubtful]);
  const id = `${run} ${notice.id}`;
  if (notice === events.at(-1) && noticed.id !== id) noticed = { id, situation };
  return noticed.id === id && noticed.situation === situation;
}
