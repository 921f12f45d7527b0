// Saves the games, settings and calibration to a file on this phone, and puts such a file back.

import { ask, keyHeader } from "../api.js";
import { button, byId, html, setChildren } from "../dom.js";
import { apiAddress, language, t, tn } from "../language.js";
import { live, update } from "../live.js";
import { heading, note, row } from "../sheets/controls.js";
import { pairing } from "../sheets/entries.js";
import { confirmFirst, openSheet } from "../sheets/sheet.js";

/** @import { Contents } from "../sheets/lazy.js" */
/** @typedef {{name: string, games: number, at: string}} Kept */

const MAX_MIB = 16;
const MAX_KEPT = 10;
const MISFIT = 409;

let busy = false;
let outcome = "";
let failed = false;

class Refusal extends Error {}

/** @type {Contents} */
export const backupSheet = {
  facts: ({ run }) => [live.access.paired, busy, outcome, run],
  build() {
    if (!live.access.paired) {
      return [
        note(t("Only a paired phone may save or restore a backup.")),
        button(t("Pair a phone"), () => openSheet(pairing), { class: "primary" }),
      ];
    }
    const chooser = html("input", { type: "file", accept: ".zip,application/zip", hidden: "", onchange: chosen });
    const copies = html("div", { class: "stack kept" });
    if (!busy) ask("backup/kept").then((answer) => answer && setChildren(copies, keptCopies(answer.kept)));
    const today = new Date().toISOString().slice(0, 10);
    return [
      failed ? html("p", { class: "refusal", role: "alert" }, outcome) : html("p", { role: "status" }, busy ? t("One moment…") : outcome),
      html(
        "fieldset",
        { disabled: busy && "" },
        heading(t("Save")),
        note(t("One file holds the games, the settings and the calibration. It holds no key or password.")),
        button(t("Save a backup"), () => save("backup", `maya-bridge-backup-${today}.zip`), { class: "primary" }),
        heading(t("Restore")),
        note(t("The board checks the file first, and keeps a backup of what it replaces.")),
        button(t("Choose a backup to restore"), () => chooser.click()),
        chooser,
        !busy && copies,
      ),
    ];
  },
};

/** @param {Kept[]} kept */
const keptCopies = (kept) => [
  heading(t("What restores have replaced")),
  note(t("The board keeps up to {number} copies. It drops one only if its games are in another too, or were barely begun.", { number: MAX_KEPT })),
  kept.length ? kept.map(keptCopy) : note(t("There are none yet.")),
];

/** @param {Kept} copy */
function keptCopy({ name, games, at }) {
  const path = `backup/kept/${name}`;
  const locale = navigator.languages.find((tag) => tag.startsWith(language)) ?? language;
  const when = new Date(at).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });
  const label = tn("{n} game, replaced on {when}", "{n} games, replaced on {when}", games, { when });
  const confirmRemoval = () =>
    confirmFirst(t("Delete this copy?"), t("Games that are only in it are then lost, unless you have saved it."), [
      [t("Delete"), () => remove(path)],
    ]);
  return html(
    "div",
    { class: "stack", role: "group", "aria-label": label },
    html("p", null, label),
    button(t("Put back"), () => confirmRestore(() => putBack(path))),
    row(button(t("Save"), () => save(path, `maya-bridge-${name}`)), button(t("Delete"), confirmRemoval)),
  );
}

/** @param {() => unknown} act */
const confirmRestore = (act) =>
  confirmFirst(t("Restore this backup?"), t("It replaces the games, the settings and the calibration on the board."), [
    [t("Restore"), act],
  ]);

/** @param {Event} event */
function chosen(event) {
  const chooser = /** @type {HTMLInputElement} */ (event.target);
  const file = chooser.files?.[0];
  chooser.value = "";
  if (file) confirmRestore(() => restore(file, "restore"));
}

/**
 * @param {string} path
 * @param {string} download The file's name on this phone.
 */
const save = (path, download) =>
  work(async () => {
    const response = await send(path, {});
    if (!response.ok) throw new Refusal((await response.json()).error);
    const href = URL.createObjectURL(await response.blob());
    html("a", { href, download }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    const lacks = decodeURIComponent(response.headers.get("X-Backup-Notes") ?? "");
    const where = t(
      "If the browser says that the file cannot be downloaded securely, tap Keep. {file} is then among this phone's downloads.",
      { file: download },
    );
    return `${lacks} ${where}`.trim();
  });

/**
 * @param {Blob} body
 * @param {string} path
 * @returns {Promise<void>}
 */
const restore = (body, path) =>
  work(async () => {
    if (body.size > MAX_MIB * 2 ** 20) throw new Refusal(t("A backup may have at most {size} MiB.", { size: MAX_MIB }));
    const response = await send(path, { method: "POST", body });
    const answer = await response.json();
    if (response.status === MISFIT) {
      const choices = [[t("Restore the games"), () => restore(body, "restore?only=games")]];
      if (answer.other_board) choices.push([t("Restore everything anyway"), () => restore(body, "restore?calibration=any")]);
      confirmFirst(t("Restore only the games?"), answer.error, choices);
    }
    if (!response.ok) throw new Refusal(answer.error);
    const done = answer.board
      ? tn("The backup has been restored, with {n} game.", "The backup has been restored, with {n} games.", answer.games)
      : tn("{n} game has been restored from the backup.", "{n} games have been restored from the backup.", answer.games);
    return [done, ...answer.notes].join(" ");
  });

/** @param {string} path */
async function putBack(path) {
  /** @type {Blob | undefined} */
  let copy;
  await work(async () => {
    const response = await send(path, {});
    if (!response.ok) throw new Refusal((await response.json()).error);
    copy = await response.blob();
    return "";
  });
  if (copy) await restore(copy, "restore");
}

/** @param {string} path */
const remove = (path) =>
  work(async () => {
    const response = await send(path, { method: "DELETE" });
    if (!response.ok) throw new Refusal((await response.json()).error);
    return t("The copy has been deleted.");
  });

/**
 * @param {string} path
 * @param {RequestInit} options
 */
function send(path, options) {
  const headers = { ...keyHeader(), "Content-Type": "application/zip" };
  return fetch(apiAddress(path), { ...options, headers });
}

/** @param {() => Promise<string>} job Gives what is to be said, or throws a Refusal. */
async function work(job) {
  [busy, failed] = [true, false];
  update();
  outcome = await job().catch((error) => {
    failed = true;
    return error instanceof Refusal ? error.message : t("The board does not answer. Is this phone on its Wi-Fi?");
  });
  busy = false;
  update();
  byId("sheet-body")?.scrollTo(0, 0);
}
