// Sheets slide over the table. A sheet is `{title, facts(state), build(state)}`, and is rebuilt when its facts change.

import { showingFailures } from "../api.js";
import { button, byId, html, redraw, setAttributes, setChildren } from "../dom.js";
import { icon } from "../icons.js";
import { t } from "../language.js";
import { live, mayPlay } from "../live.js";
import { matchHistory, startBackButton } from "./back-button.js";

const RETRY_AFTER = 4000;

const dialog = byId("sheet");
const body = byId("sheet-body");
const box = byId("confirm");
const stack = [];
let visits = 0;
let builds = 0;
/** The game that the open box asks about. */
let askedAbout;
const scrolledBelow = [];
let placeToKeep = 0;
let showQuestion;

export function startSheets() {
  setChildren(byId("sheet-back"), icon("back"));
  setChildren(byId("sheet-close"), icon("close"));
  byId("sheet-back").onclick = goBack;
  byId("sheet-close").onclick = closeSheet;
  dialog.addEventListener("click", (event) => event.target === dialog && closeSheet());
  setAttributes(byId("sheet-back"), { "aria-label": t("Back") });
  setAttributes(byId("sheet-close"), { "aria-label": t("Close") });
  new MutationObserver(keepPlace).observe(body, { childList: true, subtree: true });
  for (const act of ["pointerdown", "wheel", "keydown"]) {
    body.addEventListener(act, () => (placeToKeep = 0), { passive: true });
  }
  for (const layer of [dialog, box]) layer.addEventListener("close", matchHistory);
  startBackButton(() => (dialog.open ? stack.length : 0) + Number(box.open), closeTop);
}

function closeTop() {
  if (box.open) box.close();
  else if (stack.length > 1) goBack();
  else closeSheet();
}

export function openSheet(sheet) {
  if (!live.state) return;
  if (!dialog.open) {
    stack.length = 0;
    dialog.showModal();
  }
  scrolledBelow[stack.length] = 0;
  if (stack.length) scrolledBelow[stack.length - 1] = body.scrollTop;
  turnTo(() => stack.push(sheet));
}

export const goBack = () => turnTo(() => stack.pop());

export const closeSheet = () => dialog.close();

const gameOf = ({ game, result }) => `${game} ${Boolean(result)}`;

export function showSheet(state) {
  if (box.open && askedAbout !== gameOf(state)) box.close();
  if (box.open) showQuestion(state);
  queueMicrotask(matchHistory);
  if (!dialog.open) return;
  const [sheet, place] = [stack.at(-1), body.scrollTop];
  redraw(body, [visits, mayPlay(), sheet.facts?.(state)], () => {
    const build = (builds += 1);
    const failed = (message) => build === builds && dialog.open && offerRetry(message);
    return showingFailures(failed, () => sheet.build(state));
  });
  if (body.scrollTop < place) placeToKeep ||= place;
}

function keepPlace() {
  if (placeToKeep) body.scrollTop = placeToKeep;
}

/** A sheet whose request failed says so, and is built again on a tap or after a while. */
function offerRetry(message) {
  const build = (builds += 1);
  const retry = () => {
    if (build !== builds) return;
    visits += 1;
    showSheet(live.state);
  };
  const again = button(t("Try again"), retry, { class: "primary" });
  body.prepend(html("p", { class: "refusal", role: "alert" }, message), again);
  setTimeout(retry, RETRY_AFTER);
}

function turnTo(change) {
  change();
  visits += 1;
  byId("sheet-back").hidden = stack.length < 2;
  byId("sheet-title").textContent = stack.at(-1).title;
  byId("sheet-title").focus();
  body.replaceChildren();
  showSheet(live.state);
  body.scrollTop = placeToKeep = scrolledBelow[stack.length - 1];
}

/** Asks before something drastic. Each choice is a label and what it does. */
export function confirmFirst(title, text, choices) {
  askedAbout = gameOf(live.state);
  const choose = (act) => () => {
    box.close();
    act?.();
  };
  const question = html("p");
  showQuestion = (state) => {
    const words = typeof text === "function" ? text(state) : text;
    redraw(question, words, () => words);
  };
  showQuestion(live.state);
  setChildren(
    box,
    html("h2", { id: "confirm-title" }, title),
    question,
    choices.map(([label, act]) => button(label, choose(act), { class: "primary" })),
    button(t("Cancel"), choose(), { autofocus: "" }),
  );
  box.showModal();
  matchHistory();
}
