// The people of History: renaming, merging and forgetting them.

import { ask } from "../api.js";
import { button, html, setChildren } from "../dom.js";
import { icon } from "../icons.js";
import { t } from "../language.js";
import { live } from "../live.js";
import { toast } from "../toast.js";
import { nameOf } from "../words.js";
import { field, form, heading, note } from "./controls.js";
import { confirmFirst, goBack, openSheet } from "./sheet.js";

/** @import { Sheet } from "./lazy.js" */

export const LONGEST_NAME = 40;

/** @param {string} name */
const shown = (name) => nameOf({ east: { name } }, "east");

/**
 * Two spellings are one person's if this is the same for both, as on the board.
 * @param {string} name
 */
export const nameKey = (name) =>
  name
    .replace(/[‘’‛ʻʼ′＇`´]/g, "'")
    .normalize("NFKD")
    .toLowerCase()
    .toUpperCase()
    .normalize("NFKD")
    .replaceAll("I\u0307", "I")
    .replace(/[\s\u00ad\u061c\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069]|\ufe0e|\ufe0f/g, "");

/**
 * Controls that change History, which takes the key even at an open table.
 * @param {unknown[]} children
 */
export const forOwners = (...children) => [
  !live.access.paired && note(t("Only a paired phone may do this. Pair it in the menu.")),
  html("fieldset", { disabled: !live.access.paired && "" }, children),
];

/**
 * Changes History, and leaves the sheet of what was changed.
 * @param {string} route
 * @param {object} body
 * @param {string} done
 */
export async function amend(route, body, done) {
  const title = document.getElementById("sheet-title")?.textContent;
  if (!(await ask(route, body))) return;
  if (title === document.getElementById("sheet-title")?.textContent) goBack();
  toast(done);
}

/** @type {Sheet} */
export const peopleSheet = {
  title: t("People"),
  facts: ({ run, players }) => [run, players],
  build() {
    const list = html("div", { class: "entries" });
    ask("people").then((answer) => answer && setChildren(list, entries(answer.people)));
    return list;
  },
};

/** @param {string[]} people */
function entries(people) {
  if (!people.length) return note(t("Nobody has given a name yet."));
  return people.map((name) =>
    button([html("span", { dir: "auto" }, name), icon("forward")], () => openSheet(personSheet(name, people))),
  );
}

/**
 * @param {string} name
 * @param {string[]} people
 * @returns {Sheet}
 */
function personSheet(name, people) {
  const others = people.filter((other) => other !== name);
  /** @param {Record<string, string>} values */
  const rename = ({ to }) => {
    const known = others.find((other) => nameKey(other) === nameKey(to));
    if (known) merge(name, known);
    else amend("rename", { from: name, to }, t("The name is changed in every game."));
  };
  return {
    title: shown(name),
    facts: () => live.access.paired,
    build: () =>
      forOwners(
        form(
          rename,
          field(t("Name"), { name: "to", value: name, maxlength: LONGEST_NAME, required: "" }),
          html("button", { class: "primary" }, t("Rename in every game")),
        ),
        others.length > 0 && [
          heading(t("The same person as")),
          html(
            "div",
            { class: "known" },
            others.map((other) => button(html("span", { dir: "auto" }, other), () => merge(name, other))),
          ),
        ],
        heading(t("Forget")),
        button(t("Forget this name"), () => forget(name)),
      ),
  };
}

/** @param {string} from @param {string} to */
function merge(from, to) {
  const names = { from: shown(from), to: shown(to) };
  confirmFirst(
    t("Are {from} and {to} one person?", names),
    t("The games and points of {from} go to {to}. This cannot be undone.", names),
    [[t("Merge them"), () => amend("rename", { from, to }, t("They are one person now."))]],
  );
}

/** @param {string} name */
function forget(name) {
  confirmFirst(
    t("Forget {name}?", { name: shown(name) }),
    t("The name is taken out of every game, and the games stay as a guest's. This cannot be undone. Backups made earlier keep the name, and so do the copies that the board has kept after a restore or after damage."),
    [[t("Forget the name"), () => amend("forget", { name }, t("The name is forgotten."))]],
  );
}
