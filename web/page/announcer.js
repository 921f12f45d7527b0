// Tells each event once: to screen readers, and aloud if sound is on. Old news is shown but never told.

import { secondsSince } from "./clock.js";
import { byId, html } from "./dom.js";
import { settled, toldEvents } from "./news.js";
import { preferences } from "./preferences.js";
import { hush, speak } from "./sound.js";
import { parseMove } from "./words.js";

const KEPT = 10;
const LATE_SECONDS = 0.5;
const OLD_SECONDS = 3;
const BACKLOG_WAIT = 200;
let timer;
let told = { run: null, id: 0 };
let lastSaid = null;

export function announce(state, afterBreak) {
  clearTimeout(timer);
  const anew = afterBreak || state.run !== told.run;
  const untold = anew ? [] : toldEvents(state).filter(({ id }) => id > told.id);
  // What comes late may have a backlog behind it, and only the last state of that is true.
  const late = untold.some((news) => secondsSince(news) > LATE_SECONDS);
  if (late) timer = setTimeout(tell, BACKLOG_WAIT, untold, state);
  else tell(untold, state);
}

function tell(untold, state) {
  const heldUp = untold.some((news) => secondsSince(news) > OLD_SECONDS);
  const fresh = heldUp ? [] : untold.filter((news) => !settled(news, state));
  const reopened = state.run !== told.run;
  told = { run: state.run, id: state.events.at(-1)?.id ?? -1 };
  const region = byId("announcements");
  region.append(...fresh.map(({ text }) => html("p", null, text)));
  while (region.children.length > KEPT) region.firstChild.remove();
  if (lastSaid && (reopened || settled(lastSaid, state))) {
    hush();
    lastSaid = null;
  }
  const aloud = fresh.filter(worthSaying);
  lastSaid = aloud.at(-1) ?? lastSaid;
  speak(aloud.map(({ text }) => text));
}

function worthSaying({ event, move, corrected }) {
  if (event !== "move" || corrected || preferences.speakTurns) return true;
  const { target, removals } = parseMove(move);
  return !target || removals.length > 0;
}
