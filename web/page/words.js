// The game's notation and its terms, in a player's words.

import { listed, t, tn, tp } from "./language.js";

export const SIDES = ["east", "west"];
export const FULL_SET = 6;

const STONES = {
  gold: tp("stone", "gold"),
  red: tp("stone", "red"),
  white: tp("stone", "white"),
  blue: tp("stone", "blue"),
  green: tp("stone", "green"),
  black: tp("stone", "black"),
  yellow: tp("stone", "yellow"),
  orange: tp("stone", "orange"),
  purple: tp("stone", "purple"),
  pink: tp("stone", "pink"),
  brown: tp("stone", "brown"),
  grey: tp("stone", "grey"),
  silver: tp("stone", "silver"),
  turquoise: tp("stone", "turquoise"),
  unknown: tp("stone", "unknown"),
};
const DIRECTION_CONTROLS = /[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/g;
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

export const other = (side) => (side === "east" ? "west" : "east");

export const capital = (word) => word.charAt(0).toUpperCase() + word.slice(1);

export const sideName = (side) => (side === "east" ? t("East") : t("West"));

/** A colour that the catalogue does not know keeps the word from the settings. */
export const stoneName = (stone) => (Object.hasOwn(STONES, stone) ? STONES[stone] : stone);

/** A name that cannot turn the sentence around it round, even if it is written from right to left. */
export function nameOf(players, side) {
  if (players[side].computer) return t("Computer");
  const name = players[side].name.replace(DIRECTION_CONTROLS, "");
  return RIGHT_TO_LEFT.test(name) ? `\u2068${name}\u2069` : name || sideName(side);
}

export const codeOf = (setup, side) => [setup[side][0], "gold", setup[side][1]];

/** A pass has no target. */
export function parseMove(text) {
  const [, stone, origin, target, removed = ""] =
    text?.match(/^(?:(.+)@|([a-i]\d)-)([a-i]\d)((?:x[a-i]\d)*)$/) ?? [];
  return { stone, origin, target, removals: removed.split("x").slice(1) };
}

export const turnAfterPosition = (text) => text?.match(/^position:.* (east|west) to play$/)?.[1];

/** Such as "places white on d3 and takes the gold on c3". `board` is the position before the move. */
export function moveInWords(text, board) {
  const { stone, origin, target, removals } = parseMove(text);
  if (!target) return t("passes");
  const removal = (cell) =>
    board[cell] === "gold"
      ? t("takes the gold on {cell}", { cell })
      : t("sinks {stone} on {cell}", { stone: stoneName(board[cell]), cell });
  const act = origin
    ? t("steps {stone} from {origin} to {cell}", { stone: stoneName(board[origin]), origin, cell: target })
    : t("places {stone} on {cell}", { stone: stoneName(stone), cell: target });
  return listed([act, ...removals.map(removal)]);
}

export function resultInWords({ result, players }) {
  if (!result) return t("Unfinished");
  if (!result.winner) return t("The game is drawn");
  const name = nameOf(players, result.winner);
  return tn("{name} wins with {n} point", "{name} wins with {n} points", result.points, { name });
}

/** Only the live state has `remaining`. */
export function endingInWords({ result, players, remaining = {} }) {
  if (!result) return "";
  if (!result.winner) return result.reason === "blocked" ? t("Neither side could move") : t("Both agreed");
  const name = nameOf(players, other(result.winner));
  if (result.reason === "resigned") return t("{name} resigned", { name });
  const lost = Object.keys(remaining).find((colour) => !remaining[colour]);
  return lost
    ? t("{name} has no {stone} left", { name, stone: stoneName(lost) })
    : t("{name} lost a colour", { name });
}

export const scoreInWords = (players) =>
  SIDES.map((side) => `${nameOf(players, side)} ${players[side].points}`).join(", ");

export const seriesWinInWords = (players, side) =>
  t("{name} wins the series, {points} to {against}", {
    name: nameOf(players, side),
    points: players[side].points,
    against: players[other(side)].points,
  });
