// "The stones are right": the players check what the board would assume, correct it, and the game goes on from there.

import { command, request } from "../api.js";
import { Board } from "../board.js";
import { button, html, redraw } from "../dom.js";
import { listed, t } from "../language.js";
import { live, mayPlay } from "../live.js";
import { preferences } from "../preferences.js";
import { stoneIcon } from "../stones.js";
import { FULL_SET, SIDES, capital, codeOf, nameOf, other, stoneName } from "../words.js";
import { choice, keyed, note, roomy } from "./controls.js";
import { mayCarryOn } from "./entries.js";
import { closeSheet } from "./sheet.js";

/** @import { Contents, State } from "./lazy.js" */

/**
 * @typedef {Record<string, string>} Stones
 * @typedef {Record<string, Record<string, number>>} Reserves
 * @typedef {{game: number, turn: string, board: Stones, reserves: Reserves}} Preview
 */

const UNKNOWN = "unknown";
const FACTS = ["game", "standing", "ignored", "moves", "players", "next_game"];

/** One visit to the sheet, with all that the players have said in it. */
class Visit {
  element = html("div", { class: "stack carry-on" });
  /** @type {State} */
  state = {};
  /** @type {string | undefined} */
  #turn;
  /** The players' word for a cell, and what its sensor said then. @type {Map<string, {kind?: string, seen?: string}>} */
  #kinds = new Map();
  /** @type {Reserves} */
  #counts = { east: {}, west: {} };
  /** The cell or the reserve that is being corrected. @type {{cell?: string, side?: string, stone?: string}} */
  #chosen = {};
  /** The last that was not refused. @type {Preview | undefined} */
  #preview;
  #refusal = "";
  /** @type {string | undefined} */
  #inView;
  #asked = 0;
  #answered = 0;

  /** To be called when the stones, or the players' word for them, have changed. */
  async ask() {
    const { standing, ignored } = this.state;
    for (const [cell, { kind, seen }] of this.#kinds) {
      const overtaken = standing[cell] !== seen || !(kind && seen);
      if (overtaken && !ignored.includes(cell)) this.#kinds.delete(cell);
    }
    const number = (this.#asked += 1);
    if (this.#answered) this.#show();
    const options = /** @type {{}} */ ({ body: this.#said() });
    const answer = await request("carry-on/preview", options).catch((error) => error);
    if (number !== this.#asked) return;
    this.#answered = number;
    this.#refusal = answer instanceof Error ? answer.message : "";
    if (!this.#refusal) this.#preview = answer;
    this.#show();
  }

  /** The board is left to the sensors if it can be, since they know it best at the moment of the tap. */
  #said = () => ({ turn: this.#turn, board: this.#kinds.size ? this.#stones() : undefined });

  /** @returns {Stones} */
  #stones() {
    const { standing, ignored, board } = this.state;
    const stones = { ...standing };
    for (const cell of ignored) stones[cell] = (this.#preview?.board ?? board)[cell];
    for (const [cell, { kind }] of this.#kinds) stones[cell] = kind;
    return Object.fromEntries(Object.entries(stones).filter(([, kind]) => kind));
  }

  /** After a result, the stones may be the finished game's or the next one's. @returns {State} */
  #game = () => (this.#preview?.game === this.state.game ? this.state : (this.state.next_game ?? this.state));

  /** How many stones of a kind are off the platform. @param {string} kind */
  #spare = (kind) => FULL_SET - Object.values(this.#preview?.board ?? {}).filter((stone) => stone === kind).length;

  /** Gold is never sunk, so what one side lacks the other has. @param {Preview} preview */
  #reserves(preview) {
    const reserves = structuredClone(preview.reserves);
    for (const side of SIDES) {
      for (const [stone, count] of Object.entries(this.#counts[side])) {
        if (!(stone in reserves[side])) continue;
        reserves[side][stone] = Math.min(count, this.#spare(stone));
        if (stone === "gold") reserves[other(side)].gold = this.#spare(stone) - reserves[side].gold;
      }
    }
    return reserves;
  }

  /** @param {{cell?: string, side?: string, stone?: string}} chosen */
  #choose(chosen) {
    this.#chosen = JSON.stringify(chosen) === JSON.stringify(this.#chosen) ? {} : chosen;
    this.#show();
  }

  #show() {
    const { setup, players } = this.#game();
    const { ignored } = this.state;
    const [stones, preview] = [this.#stones(), this.#preview];
    const unknown = Object.keys(stones).filter((cell) => stones[cell] === UNKNOWN).sort();
    const correctable = (/** @type {string} */ at) => at in stones || ignored.includes(at);
    if (this.#chosen.cell && !correctable(this.#chosen.cell)) this.#chosen = {};
    const cell = this.#chosen.side ? undefined : (this.#chosen.cell ?? unknown[0]);
    const turn = this.#turn ?? preview?.turn;
    const surplus = Object.values(preview?.board ?? {}).find((kind) => this.#spare(kind) < 0);
    const tooMany =
      surplus && t("A game has only 6 {stone}. Tap a stone to correct it, or take one off.", { stone: stoneName(surplus) });
    const reserves = preview && !surplus ? this.#reserves(preview) : undefined;
    const waiting = this.#answered !== this.#asked;

    const board = new Board({ label: t("The stones") });
    Object.assign(board, { onCell: (/** @type {string} */ at) => correctable(at) && this.#choose({ cell: at }) });
    board.show({ setup, seat: preferences.seat, stones, lights: cell ? { [cell]: "ask" } : {}, marks: { ignored } });
    const sides = SIDES.map((side) => [side, html("span", { class: "name" }, nameOf(players, side))]);
    const chooseTurn = (/** @type {string} */ side) => {
      this.#turn = side;
      this.ask();
    };
    const ready = reserves && turn && !this.#refusal && !unknown.length;
    const facts = [setup, players, stones, ignored, turn, reserves, surplus, this.#chosen, this.#refusal, waiting];
    redraw(this.element, facts, () => [
      html("h3", null, t("Whose turn is it?")),
      choice(t("Whose turn is it?"), sides, turn, chooseTurn),
      reserves && html("div", { class: "banks" }, SIDES.map((side) => this.#bank(side, reserves))),
      note(reserves && `${this.#chamber(reserves)} `, t("Tap a reserve or a stone to correct it.")),
      roomy(board),
      html(
        "div",
        { class: "stack foot" },
        cell ? this.#kindChooser(cell, stones[cell]) : reserves && this.#counter(reserves),
        html("p", { class: "warning", role: "alert" }, this.#refusal || tooMany || (ready && this.#ending(reserves))),
        this.#refusal && !cell && button(t("Try again"), () => this.ask()),
        ready &&
          button(t("Carry on: {name} to play", { name: nameOf(players, turn) }), () => this.#carryOn(turn, reserves), {
            class: "primary",
            disabled: waiting && "",
          }),
      ),
    ]);
    if (cell !== this.#inView) this.element.querySelector("[data-light=ask]")?.scrollIntoView({ block: "nearest" });
    this.#inView = cell;
  }

  /** @param {string} side @param {Reserves} reserves */
  #bank(side, reserves) {
    const { setup, players } = this.#game();
    const slot = (/** @type {string} */ stone) => {
      const number = reserves[side][stone];
      return button([stoneIcon(stone), html("span", { class: "count" }, number)], () => this.#choose({ side, stone }), {
        class: "slot",
        "aria-label": t("{stone}, {number} in reserve", { stone: capital(stoneName(stone)), number }),
        "aria-pressed": this.#chosen.side === side && this.#chosen.stone === stone,
      });
    };
    const label = t("{name}'s reserve", { name: nameOf(players, side) });
    return html("div", { class: "bank", role: "group", "aria-label": label }, codeOf(setup, side).map(slot));
  }

  /** @param {string} cell @param {string | undefined} present */
  #kindChooser(cell, present) {
    const { setup } = this.#game();
    const say = (/** @type {string | undefined} */ kind) => () => {
      this.#kinds.set(cell, { kind, seen: this.state.standing[cell] });
      this.#chosen = {};
      this.ask();
    };
    const option = (/** @type {string} */ kind) =>
      button(stoneIcon(kind), say(kind), { "aria-label": capital(stoneName(kind)), "aria-pressed": kind === present });
    const question = t("Which stone stands on {cell}?", { cell });
    return [
      html("p", { class: "ask", role: "status" }, question),
      html(
        "div",
        { class: "row choice", role: "group", "aria-label": question },
        [...setup.east, "gold", ...setup.west].map(option),
        this.state.ignored.includes(cell) && button(t("No stone"), say(undefined), { "aria-pressed": !present }),
      ),
    ];
  }

  /** @param {Reserves} reserves */
  #counter(reserves) {
    const { side, stone } = this.#chosen;
    if (!side || !stone || !(stone in reserves[side])) return null;
    const number = reserves[side][stone];
    /** @param {string} sign @param {string} label @param {number} count */
    const step = (sign, label, count) => {
      const set = () => {
        delete this.#counts[other(side)][stone];
        this.#counts[side][stone] = count;
        this.#show();
      };
      const disabled = (count < 0 || count > this.#spare(stone)) && "";
      return button(sign, set, { "aria-label": label, "data-repeats": "", disabled });
    };
    const name = nameOf(this.#game().players, side);
    const words = t("{name} has {number} {stone} in reserve.", { name, number, stone: stoneName(stone) });
    return html(
      "div",
      { class: "stepper" },
      step("−", t("One fewer"), number - 1),
      html("p", { class: "ask", role: "status" }, words),
      step("+", t("One more"), number + 1),
    );
  }

  /** @param {Reserves} reserves */
  #colours = (reserves) =>
    SIDES.flatMap((side) =>
      Object.entries(reserves[side])
        .filter(([stone]) => stone !== "gold")
        .map(([stone, count]) => ({ side, stone: stoneName(stone), sunk: this.#spare(stone) - count })),
    );

  /** @param {Reserves} reserves */
  #chamber(reserves) {
    const counts = this.#colours(reserves).flatMap(({ stone, sunk }) => (sunk ? `${sunk} ${stone}` : []));
    return counts.length
      ? t("These reserves leave {stones} in the chamber.", { stones: listed(counts) })
      : t("These reserves leave the chamber empty.");
  }

  /** @param {Reserves} reserves */
  #ending(reserves) {
    const { setup, players } = this.#game();
    const lost = this.#colours(reserves).find(({ sunk }) => sunk === FULL_SET);
    if (lost) return t("This ends the game: {name} has no {stone} left.", { ...lost, name: nameOf(players, lost.side) });
    const full = Object.keys(this.#stones()).length === setup.cells.length;
    return full && t("This ends the game in a draw: the platform is full.");
  }

  /** @param {string} turn @param {Reserves} reserves */
  async #carryOn(turn, reserves) {
    const corrected = SIDES.some((side) => Object.keys(this.#counts[side]).length);
    if (await command("carry-on", { ...this.#said(), turn, ...(corrected && { reserves }) })) closeSheet();
    else this.ask();
  }
}

/** @type {Visit | undefined} */
let visit;

/** @type {Contents} */
export const carryOnSheet = {
  facts: (state) => [mayCarryOn(state), live.current, FACTS.map((name) => state[name])],
  build(state) {
    if (!mayPlay()) return keyed();
    if (!mayCarryOn(state)) return note(state.exercise?.id ? t("Leave the lesson or the puzzle first.") : state.prompt);
    // The element is still in the sheet if only the facts have changed.
    if (!visit?.element.isConnected || visit.state.game !== state.game) visit = new Visit();
    visit.state = state;
    visit.ask();
    return visit.element;
  },
};
