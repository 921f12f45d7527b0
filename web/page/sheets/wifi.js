// From the board's own Wi-Fi, a paired phone tells it which network to join.

import { ask, request } from "../api.js";
import { button, html, setChildren } from "../dom.js";
import { t } from "../language.js";
import { live } from "../live.js";
import { field, form, heading, note } from "./controls.js";
import { pairing } from "./entries.js";
import { openSheet } from "./sheet.js";

/**
 * @import { Contents } from "./lazy.js"
 * @typedef {{status: string, networks: string[], failure: {cause: string, name: string} | null}} Situation
 */

const CHECK_EVERY = 3000;

/** @type {Contents} */
export const wifiSheet = {
  facts: () => live.access.paired,
  build() {
    if (!live.access.paired) {
      return [
        note(t("Only a paired phone may choose the board's Wi-Fi.")),
        button(t("Pair a phone"), () => openSheet(pairing), { class: "primary" }),
      ];
    }
    const body = html("div", { class: "stack" });
    follow(body);
    return body;
  },
};

/**
 * Redraws only on a change, which keeps what is typed, and what is to be done while the board is out of reach.
 * @param {HTMLElement} body
 */
async function follow(body) {
  let [drawn, choices] = ["", 0];
  /** @param {Situation | null} situation */
  const draw = (situation) => {
    if (!situation || JSON.stringify(situation) === drawn) return;
    drawn = JSON.stringify(situation);
    setChildren(body, situation.status === "hotspot" ? chooser(situation, join) : standing(situation));
  };
  /** @param {{name: string, password: string}} network */
  const join = async (network) => {
    const situation = await ask("wifi", network);
    if (!situation) return;
    [drawn, choices] = [JSON.stringify(situation), choices + 1];
    setChildren(body, whatNext(network.name, addresses?.urls ?? []));
  };
  const [first, addresses] = await Promise.all([ask("wifi"), request("pair", /** @type {any} */ ({ body: {} })).catch(() => null)]);
  draw(first);
  const timer = setInterval(async () => {
    if (!body.offsetParent) return clearInterval(timer);
    const before = choices;
    const situation = await request("wifi").catch(() => null);
    if (before === choices) draw(situation);
  }, CHECK_EVERY);
}

/** @param {Situation} situation */
function standing({ status }) {
  if (status === "unavailable") return note(t("This board was installed without a Wi-Fi of its own, so a phone cannot choose its network."));
  return [
    html("p", { role: "status" }, status === "connected" ? t("The board is on a network that it knows.") : t("The board is looking for a network.")),
    note(t("If you get a new router, the board offers its own Wi-Fi within two minutes. Join that with the card, and come back here.")),
  ];
}

/**
 * @param {Situation} situation
 * @param {(network: {name: string, password: string}) => void} join
 */
function chooser({ networks, failure }, join) {
  const plain = { autocapitalize: "off", autocorrect: "off", spellcheck: "false" };
  const name = field(t("Network"), { name: "name", required: "", value: failure?.name, ...plain });
  const password = field(t("Password"), { name: "password", ...plain });
  const pick = (/** @type {string} */ network) => () => {
    name.control.value = network;
    password.control.focus();
  };
  return [
    failure && html("p", { class: "refusal", role: "alert" }, failureInWords(failure)),
    networks.length > 0 && [heading(t("Networks nearby")), networks.map((network) => button(html("bdi", null, network), pick(network)))],
    form(join, name, password, html("button", { class: "primary" }, t("Join this network"))),
    note(t("The board keeps the networks that it knows. A Pi Zero sees only those on 2.4 GHz.")),
  ];
}

/** @param {{cause: string, name: string}} failure */
const failureInWords = ({ cause, name }) =>
  cause === "password"
    ? t("{name} did not take that password.", { name })
    : t("The board could not join {name}. Check the name, and that the router is on and near.", { name });

/**
 * @param {string} name
 * @param {string[]} urls
 */
function whatNext(name, urls) {
  const named = urls.find((url) => new URL(url).hostname.endsWith(".local"));
  return [
    html("p", { role: "status" }, t("The board is joining {name}, and its own Wi-Fi goes off. Put this phone on {name} too.", { name })),
    named && html("a", { class: "button", href: named }, t("Open the board there")),
    note(t("If the phone does not find the board by its name, the router's list of devices shows its new IP address.")),
    note(t("If the board cannot join, its own Wi-Fi is back within two minutes, and this page says why.")),
  ];
}
