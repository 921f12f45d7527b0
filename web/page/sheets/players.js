import { ask, command } from "../api.js";
import { button, html, setChildren } from "../dom.js";
import { t } from "../language.js";
import { betweenGames, live, mayPlay, seating } from "../live.js";
import { stoneIcon } from "../stones.js";
import { toast } from "../toast.js";
import { SIDES, capital, codeOf, nameOf, other, scoreInWords, sideName, stoneName } from "../words.js";
import { choice, field, form, heading, keyed, note, onOrOff, row } from "./controls.js";
import { LONGEST_NAME, nameKey } from "./people.js";
import { confirmFirst } from "./sheet.js";

const TARGETS = [5, 10, 15, 25];
const PEOPLE_OFFERED = 8;
/** Long enough for the tap that took the focus away to land first. */
const SAVE_AFTER = 500;

let namesForm;
let saving = Promise.resolve(true);
/** As the board last gave them, so that the sheet does not jump whenever it is built again. */
let knownPeople = [];

export const playersSheet = {
  facts: (state) => [seating(state).players, seating(state).setup, betweenGames(state), state.series],
  build(state) {
    const { players, setup } = seating(state);
    const disabled = !betweenGames(state) && "";
    return keyed(
      names(players),
      note(
        t("Another name seats another person. Everybody keeps their own points. To correct a name, open People in History."),
        !betweenGames(state) && ` ${t("This game counts for whoever plays most of it.")}`,
      ),
      heading(t("Sides and colours")),
      note(
        betweenGames(state)
          ? t("East chooses two colours and begins. Tap a stone to change it. Scores follow the players.")
          : t("These can be changed between games."),
      ),
      row(SIDES.map((side) => codeChooser(setup, players, side, disabled))),
      button(t("Swap sides"), () => withNamesSaved("swap"), { disabled }),
      heading(t("Series")),
      html("p", null, scoreInWords(players)),
      button(t("New series"), newSeries),
      heading(t("Points to win the series")),
      targets(state.series.target),
      onOrOff(t("Take turns to begin"), state.series.alternate, (alternate) => withNamesSaved("series", { alternate })),
      note(t("East always begins, so you then change sides after each game.")),
    );
  },
};

function names(players) {
  const name = (side) =>
    field(sideName(side), {
      name: side,
      value: players[side].computer ? nameOf(players, side) : players[side].name,
      maxlength: LONGEST_NAME,
      disabled: Boolean(players[side].computer) && "",
      onblur: () => setTimeout(() => isTyping() || saveNames(), SAVE_AFTER),
    });
  const offers = row();
  const offer = () => setChildren(offers, SIDES.map((side) => peopleFor(players, side)));
  offer();
  if (mayPlay()) {
    ask("people").then((answer) => {
      if (!answer || String(answer.people) === String(knownPeople)) return;
      knownPeople = answer.people;
      offer();
    });
  }
  namesForm = form(saveNames, row(SIDES.map(name)), offers, html("button", { class: "primary" }, t("Save names")));
  return namesForm;
}

function peopleFor(players, side) {
  const seated = SIDES.map((seat) => nameKey(players[seat].name));
  const people = knownPeople.filter((name) => !seated.includes(nameKey(name))).sort((a, b) => a.localeCompare(b));
  const recent = people.filter((name) => knownPeople.indexOf(name) < PEOPLE_OFFERED + SIDES.length);
  const seat = (name) => () => {
    namesForm.elements[side].value = name;
    saveNames();
  };
  const label = (name) => ({ "aria-label": t("{name} plays {side}", { name, side: sideName(side) }) });
  const offered = players[side].computer ? [] : recent;
  return html(
    "div",
    { class: "known" },
    offered.map((name) => button(html("span", { dir: "auto" }, name), seat(name), label(name))),
  );
}

const isTyping = () => document.activeElement.matches("#sheet[open] input") && namesForm.isConnected;

/** Sends what has been typed. False if the table refused it. */
function saveNames() {
  const typed = SIDES.map((side) => namesForm.elements[side]).filter((it) => it.value !== it.defaultValue);
  if (!typed.length) return saving;
  const values = Object.fromEntries(typed.map(({ name, value }) => [name, value]));
  const before = typed.map((it) => it.defaultValue);
  for (const it of typed) it.defaultValue = it.value;
  saving = command("players", values).then((saved) => {
    if (saved) toast(t("The names are saved."));
    else typed.forEach((it, index) => (it.defaultValue = before[index]));
    saving = Promise.resolve(true);
    return saved;
  });
  return saving;
}

/** Typed names are meant for the seats as they are now, so they go first. */
const withNamesSaved = async (name, body) => (await saveNames()) && command(name, body);

function targets(target) {
  const points = [...new Set([...TARGETS, target ?? TARGETS[0]])].sort((a, b) => a - b);
  const options = [[null, t("No end")], ...points.map((number) => [number, number])];
  return choice(t("Points to win the series"), options, target, (chosen) => withNamesSaved("series", { target: chosen }));
}

function codeChooser(setup, players, side, disabled) {
  const stone = (colour) =>
    colour === "gold"
      ? stoneIcon(colour)
      : button(stoneIcon(colour), () => chooseColour(setup, side, colour), {
          disabled,
          "aria-label": t("Change {stone}", { stone: stoneName(colour) }),
        });
  return html(
    "div",
    { class: "chooser" },
    html("p", { class: "name" }, nameOf(players, side)),
    html("div", { class: "bank" }, codeOf(setup, side).map(stone)),
  );
}

function chooseColour(setup, side, old) {
  const exchange = (chosen) => {
    const swapped = (colour) => (colour === old ? chosen : colour === chosen ? old : colour);
    const { east, west } = seating(live.state).setup;
    withNamesSaved("colours", { east: east.map(swapped), west: west.map(swapped) });
  };
  const others = [...setup[other(side)], ...setup[side]].filter((colour) => colour !== old);
  const choices = others.map((colour) => [
    [stoneIcon(colour), capital(stoneName(colour))],
    () => exchange(colour),
  ]);
  confirmFirst(t("Instead of {stone}", { stone: stoneName(old) }), t("The two colours change places."), choices);
}

function newSeries() {
  const choices = [[t("Start a new series"), () => withNamesSaved("new-series")]];
  confirmFirst(t("Start a new series?"), t("Both scores go back to 0. This cannot be undone."), choices);
}
