// The sheets behind the menu. Each is fetched when it is first opened.

import { t } from "../language.js";
import { lazySheet } from "./lazy.js";

/** @import { Sheet, State } from "./lazy.js" */

export const howToPlay = lazySheet(
  t("How to play"),
  async () => (await import("./how-to-play.js")).howToPlaySheet,
);
export const players = lazySheet(
  t("Players and colours"),
  async () => (await import("./players.js")).playersSheet,
  "sheets/people.css",
);
export const computer = lazySheet(
  t("Computer and help"),
  async () => (await import("./computer.js")).computerSheet,
  "learn/learn.css",
);
const pastGames = lazySheet(
  t("History"),
  async () => (await import("./history.js")).historySheet,
  "learn/learn.css",
  "sheets/people.css",
);
export const learn = lazySheet(
  t("Learn"),
  async () => (await import("../learn/learn.js")).learnSheet,
  "learn/learn.css",
);
export const sensors = lazySheet(
  t("Lights and sensors"),
  async () => (await import("./sensors.js")).sensorsSheet,
);
export const phone = lazySheet(t("This phone"), async () => (await import("./phone.js")).phoneSheet);
export const pairing = lazySheet(t("Pair a phone"), async () => (await import("./pairing.js")).pairingSheet);
export const pairAtTheTable = lazySheet(
  t("Pair at the table"),
  async () => (await import("../pairing/at-the-table.js")).atTheTableSheet,
  "pairing/at-the-table.css",
);
const wifi = lazySheet(t("Wi-Fi"), async () => (await import("./wifi.js")).wifiSheet);
const backup = lazySheet(t("Backup"), async () => (await import("../backup/backup.js")).backupSheet);
export const enterTurn = lazySheet(
  t("Enter a turn"),
  async () => (await import("./enter-turn.js")).enterTurnSheet,
);
export const carryOn = lazySheet(
  t("The stones are right"),
  async () => (await import("./carry-on.js")).carryOnSheet,
  "styles/carry-on.css",
);
/** @param {State} state */
export const mayCarryOn = ({ phase, exercise }) => phase !== "offline" && !exercise?.id;
export const compare = lazySheet(
  t("Compare the position"),
  async () => (await import("./compare.js")).compareSheet,
);
export const setUp = lazySheet(
  t("Set-up"),
  async () => (await import("../setup/overview.js")).overviewSheet,
  "setup/setup.css",
);

/**
 * The menu's rows, in order. `icon` is a name from icons.js, and a row with `shown` is there only while it holds.
 * @type {{icon: string, sheet: Sheet, shown?: (state: State) => boolean}[]}
 */
export const MENU = [
  { icon: "tick", sheet: carryOn, shown: mayCarryOn },
  { icon: "question", sheet: howToPlay },
  { icon: "hint", sheet: learn },
  { icon: "players", sheet: players, shown: ({ exercise }) => !exercise?.id },
  { icon: "computer", sheet: computer, shown: ({ exercise }) => !exercise?.id },
  { icon: "history", sheet: pastGames },
  { icon: "board", sheet: sensors },
  { icon: "phone", sheet: phone },
  { icon: "key", sheet: pairing },
  { icon: "wifi", sheet: wifi, shown: ({ sim }) => !sim },
  { icon: "tool", sheet: setUp },
  { icon: "down", sheet: backup },
];
