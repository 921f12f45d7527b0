// Each side's name, score and code, with what is left of its colours and what lies in its reserve.

import { command } from "../api.js";
import { button, byId, html, redraw, setAttributes } from "../dom.js";
import { held, isHand, tapReserve, wantedReserve } from "../hand/hand.js";
import { t, tn } from "../language.js";
import { preferences } from "../preferences.js";
import { stoneIcon } from "../stones.js";
import { FULL_SET, capital, codeOf, nameOf, other, sideName, stoneName } from "../words.js";

const seatedSides = () => ({ near: preferences.seat, far: other(preferences.seat) });

/** Once the platform is clear, or the players have changed anything for it, the seats show the game to come. */
const seatedGame = (state) => (state.next_game?.ready || state.next_game?.chosen ? state.next_game : state);

export function showSeats(state) {
  for (const [place, side] of Object.entries(seatedSides())) showSeat(byId(place), side, state);
}

function showSeat(seat, side, state) {
  const game = seatedGame(state);
  const code = codeOf(game.setup, side);
  const tap = isHand(state) ? tapReserve : !state.sim && state.sensors === "presence" ? nameStone : null;
  // The buttons outlive changes of turn, so that none vanishes in the middle of a tap.
  redraw(seat, [side, code, tap?.name], () => skeleton(side, code, tap));
  const [player, left, bank, right] = seat.children;
  const toPlay = game === state ? state.turn === side : side === "east";
  const label = toPlay ? t("{side}, to play", { side: sideName(side) }) : sideName(side);
  setAttributes(seat, { "data-side": side, "aria-label": label });
  seat.classList.toggle("active", toPlay || (game === state && state.result?.winner === side));
  bank.classList.toggle("wanted", wantedReserve(state) === side);

  const target = !state.exercise?.id && state.series.target;
  player.style.setProperty("--letters", nameOf(game.players, side).length);
  redraw(player, [game.players[side], side, target], () => playerWords(game.players, side, target));
  for (const [element, colour] of [
    [left, code[0]],
    [right, code[2]],
  ]) {
    showRemaining(element, colour, game === state ? state.remaining[colour] : FULL_SET);
  }
  code.forEach((stone, index) => {
    const chosen = held ? held.side === side && held.stone === stone : state.named[side] === stone;
    showReserve(bank.children[index], stone, game.reserves[side][stone], chosen);
  });
}

const nameStone = (side, stone) => command("name", { side, stone });

function skeleton(side, code, tap) {
  const slot = (stone) => {
    const marks = { class: "slot", "data-reserve": stone };
    return tap ? button(null, () => tap(side, stone), marks) : html("span", { ...marks, role: "img" });
  };
  const label = t("{side}'s code", { side: sideName(side) });
  return [
    html("div", { class: "player" }),
    html("p", { class: "remaining" }),
    html("div", { class: "bank", role: "group", "aria-label": label }, code.map(slot)),
    html("p", { class: "remaining" }),
  ];
}

function playerWords(players, side, target) {
  const [name, { points }] = [nameOf(players, side), players[side]];
  return [
    html("p", { class: "name", dir: "auto" }, name),
    html(
      "p",
      { class: "score" },
      html("b", null, points),
      target ? `/${target}` : ["\u00a0", tn("pt", "pts", points)],
      name !== sideName(side) && ` ·\u00a0${sideName(side)}`,
    ),
  ];
}

function showRemaining(element, colour, number) {
  element.classList.toggle("last", number <= 1);
  redraw(element, [colour, number], () => [
    html("b", null, number),
    html("span", { class: "unseen" }, ` ${stoneName(colour)} `),
    number === 1 ? t("last!") : t("left"),
  ]);
}

function showReserve(slot, stone, number, chosen) {
  const label = t("{stone}, {number} in reserve", { stone: capital(stoneName(stone)), number });
  setAttributes(slot, { "aria-label": label, title: label, "aria-pressed": slot.type ? chosen : null });
  slot.classList.toggle("spent", number === 0);
  redraw(slot, number, () => [stoneIcon(stone), html("span", { class: "count" }, number)]);
}
