// Set-up's side of the conversation. While one of its sheets is on show it has the board, and asks how that stands.

import { ask, keyHeader, request } from "../api.js";
import { html } from "../dom.js";
import { apiAddress } from "../language.js";
import { live } from "../live.js";

/**
 * What GET /api/setup gives.
 * @typedef {Record<string, any>} Desk
 */

const POLL_MILLISECONDS = 200;

/** @type {{element: Element, show(desk: Desk): void} | undefined} */
let view;
/** @type {Desk | undefined} */
let desk;
let attending = false;
/** Counts actions, so that an answer from before one is not shown after it. */
let actions = 0;

/**
 * The body of a sheet, which `show` keeps up to date. Only one that `calibrates` leaves a calibration running.
 * @param {string} name
 * @param {unknown[]} children
 * @param {(desk: Desk) => void} show
 */
export function liveView(name, children, show, calibrates = false) {
  const element = html("div", { class: "stack setup", "data-view": name }, children);
  view = { element, show };
  if (desk) show(desk);
  if (desk?.workshop && !calibrates) act("pause");
  if (!attending) attend();
  return element;
}

/**
 * Whether it was carried out. A refusal is shown.
 * @param {string} action
 * @param {object} body
 */
export async function act(action, body = {}) {
  actions += 1;
  const answer = await ask(`setup/${action}`, body);
  actions += 1;
  if (answer) take(answer);
  return Boolean(answer);
}

/** @param {Desk} answer */
function take(answer) {
  desk = answer;
  view?.show(answer);
}

/** Without showing a failure. @param {string} action */
const post = (action) => request(`setup/${action}`, /** @type {any} */ ({ body: {} }));

const onShow = () => Boolean(view?.element.closest("dialog[open]"));

async function attend() {
  attending = true;
  await null; // The first view is not yet in its sheet.
  while (onShow()) {
    if (live.current && !document.hidden) await poll();
    await new Promise((go) => setTimeout(go, POLL_MILLISECONDS));
  }
  attending = false;
  desk = undefined;
  await post("close").catch(() => null);
}

// A reload or a closed tab ends the sheets, and the game must not wait for them.
addEventListener("pagehide", () => {
  if (!attending) return;
  const headers = { ...keyHeader(), "Content-Type": "application/json" };
  fetch(apiAddress("setup/close"), { method: "POST", headers, body: "{}", keepalive: true }).catch(() => null);
});

async function poll() {
  const before = actions;
  const asked = desk?.open || desk?.board === null ? request("setup") : post("open");
  const answer = await asked.catch(() => null);
  if (answer && actions === before) take(answer);
}
