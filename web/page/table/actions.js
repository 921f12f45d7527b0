// The buttons at the bottom. Undo and Hint keep their places, and between them is what the moment offers.

import { command } from "../api.js";
import { button, byId, html, redraw, setAttributes, setChildren } from "../dom.js";
import { choreFor, doChore } from "../hand/chores.js";
import { sideButtons } from "../hand/side-buttons.js";
import { icon } from "../icons.js";
import { t } from "../language.js";
import { awaitsTurn } from "../live.js";
import { recallInTab, rememberInTab } from "../memory.js";
import { standingNews } from "../news.js";
import { prefer, preferences } from "../preferences.js";
import * as sheets from "../sheets/entries.js";
import { menuSheet, newGame } from "../sheets/menu.js";
import { openSheet } from "../sheets/sheet.js";
import { resumeSound } from "../sound.js";
import { stoneIcon } from "../stones.js";
import { other, stoneName } from "../words.js";

export function startActions() {
  const wire = (id, name, label, act) => {
    setChildren(byId(id), icon(name), label && html("span", null, label));
    byId(id).onclick = act;
  };
  wire("menu", "menu", null, () => openSheet(menuSheet));
  setAttributes(byId("menu"), { "aria-label": t("Menu") });
  setAttributes(byId("redo"), { "aria-label": t("Redo") });
  wire("undo", "undo", t("Undo"), () => command("undo"));
  wire("redo", "redo", t("Redo"), () => command("redo"));
  wire("hint", "hint", t("Hint"), () => command("hint"));
  wire("turn-round", "turn", t("Turn board"), () => prefer({ seat: other(preferences.seat) }));
}

let resume = recallInTab("resume");

function resumeAfterChangeOfLanguage() {
  if (!resume) return;
  if (resume.sound) resumeSound();
  rememberInTab("resume", (resume = null));
  for (const sheet of [menuSheet, sheets.phone]) openSheet(sheet);
}

export function showActions(state) {
  resumeAfterChangeOfLanguage();
  const carryOn = { label: sheets.carryOn.title, act: () => openSheet(sheets.carryOn), plain: true };
  const disputed = sheets.mayCarryOn(state) && stonesInDispute(state);
  const offers = [...offersFor(state), ...(disputed ? [{ ...carryOn, marks: { id: "carry-on" } }] : [])];
  const computersTurn = state.computer?.side === (state.turn ?? "east");
  byId("undo").disabled = !state.can_undo;
  byId("redo").hidden = !state.can_redo || Boolean(state.question);
  byId("hint").disabled = !awaitsTurn(state) || state.thinking || computersTurn;
  byId("hint").hidden = Boolean(state.question) || disputed;
  setAttributes(byId("hint"), { "aria-busy": state.thinking && !computersTurn });
  byId("turn-round").hidden = offers.length > 0;
  redraw(byId("offers"), [offers, state.question?.id], () =>
    offers.map(({ label, stone, act, plain, marks }) =>
      button([stone && stoneIcon(stone), label], act, {
        class: `${plain ? "" : "primary"} ${stone && offers.length > 2 ? "tight" : ""}`,
        ...marks,
      }),
    ),
  );
}

function stonesInDispute({ phase, standing, board, next_game: next, prompt_message: prompt }) {
  if (phase !== "over") return phase === "fixing" || phase === "asking";
  const strange = ([cell, stone]) => !board[cell] || ![board[cell], "unknown"].includes(stone);
  const begunAnew = prompt?.params.parts?.[0].key === "notice.new_game";
  return !next?.ready && (begunAnew || Object.entries(standing).some(strange));
}

/** Naming the stone once more corrects it. */
function renaming({ side, cell, stone }) {
  const label = t("{cell} is {stone}", { cell, stone: stoneName(stone) });
  return { label, stone, act: () => command("name", { side, stone }) };
}

function offersFor(state) {
  const { exercise, question } = state;
  if (!exercise?.id || question) return usualOffers(state);
  const begins = (id) => () => command("exercise", { id });
  const leave = { label: t("Leave"), act: begins(null), plain: true };
  if (exercise.stage !== "solved") {
    const offers = usualOffers(state);
    return offers.length > 1 ? offers : [...offers, leave];
  }
  return exercise.next ? [{ label: t("Next puzzle"), act: begins(exercise.next) }, leave] : [leave];
}

function usualOffers(state) {
  const { question, phase } = state;
  if (question) {
    const answer = (option) => () => command("answer", { question: question.id, option });
    const many = question.options.length > 2;
    return question.options.map((option, index) => ({
      ...option,
      act: answer(index),
      plain: many && !option.stone,
    }));
  }
  const status = state.hardware?.status ?? "ready";
  const setUp = { label: sheets.setUp.title, act: () => openSheet(sheets.setUp) };
  if (status === "restoring") return [];
  if (status !== "ready" && !(status === "missing" && state.moves.length)) return [setUp];
  const chore = choreFor(state);
  const packedAway = phase === "fixing" && state.moves.length && !Object.keys(state.standing).length;
  const blind = state.ignored.length + state.doubtful.length > 0 && phase !== "over";
  const opens = (sheet, label = sheet.title) => ({ label, act: () => openSheet(sheet), plain: true });
  const pressing = [
    chore && { label: chore.label, act: doChore, marks: { disabled: chore.begun && "" } },
    packedAway && !state.result && !state.exercise?.id && { label: t("New game"), act: newGame, plain: true },
    (blind || phase === "offline") && opens(sheets.enterTurn),
    status === "missing" && setUp,
  ].filter(Boolean);
  if (pressing.length) return pressing;
  const late = phase === "playing" && standingNews(state)?.message;
  if (late?.key === "notice.too_late_to_rename") return [renaming(late.params)];
  const buttons = sideButtons(state);
  if (buttons.length) return buttons;
  if (phase === "over") return [opens(sheets.players)];
  const fresh = phase === "playing" && !state.moves.length && !state.computer && !state.can_redo;
  return fresh ? [opens(sheets.howToPlay), opens(sheets.computer, t("Play alone"))] : [];
}
