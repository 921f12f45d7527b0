// Speech. A phone allows it only after a tap, and again after each load of the page.

import { keepAwake } from "./awake.js";
import { byId, setAttributes, setChildren } from "./dom.js";
import { icon } from "./icons.js";
import { language, t } from "./language.js";
import { live } from "./live.js";
import { toast } from "./toast.js";

const LONGEST_QUEUE = 3;
const voice = window.speechSynthesis;
const waiting = new Set();
let on = false;

export function startSound() {
  byId("sound").onclick = toggle;
  showSwitch();
}

export function speak(texts) {
  if (!on || !voice || !texts.length) return;
  // Speech that has fallen behind the hands would mislead.
  if (waiting.size >= LONGEST_QUEUE) hush();
  for (const text of texts) {
    // A voice reads the cell a1 as "uh one".
    const utterance = new SpeechSynthesisUtterance(text.replace(/\ba(?=[1-9]\b)/g, "A"));
    chooseVoice(utterance);
    utterance.onend = utterance.onerror = () => waiting.delete(utterance);
    waiting.add(utterance);
    voice.speak(utterance);
  }
}

/** The page's language, in the phone's own accent if it has one. Some phones heed only `voice`, not `lang`. */
function chooseVoice(utterance) {
  const speaks = (tag) => tag.split(/[-_]/)[0] === language;
  const accent = navigator.languages.find(speaks) ?? (language === "en" ? "en-GB" : language);
  const voices = voice.getVoices().filter(({ lang }) => speaks(lang));
  const native = voices.filter(({ lang }) => lang.replace("_", "-") === accent);
  const fitting = native.length ? native : voices;
  utterance.lang = fitting[0]?.lang.replace("_", "-") ?? accent;
  // Apple's lists begin with novelty voices, so without a default the choice is left to the phone.
  utterance.voice = fitting.find((one) => one.default) ?? (fitting.length === 1 ? fitting[0] : null);
}

export const turnSoundOn = () => on || toggle();

export const isSoundOn = () => on;

export function resumeSound() {
  on = true;
  showSwitch();
  const unlock = () => {
    keepAwake(on);
    switchDemoBuzzer();
    speak([t("Sound is on.")]);
  };
  addEventListener("click", unlock, { once: true });
}

function switchDemoBuzzer() {
  if (live.state?.sim) import("./demo-buzzer.js").then(({ listen }) => listen(on, live.state));
}

function toggle() {
  on = !on;
  showSwitch();
  keepAwake(on);
  switchDemoBuzzer();
  hush();
  if (!on) return;
  speak([t("Sound is on.")]);
  const opening = voice ? t("Sound is on.") : t("This browser cannot speak.");
  const advice = t("If the screen still locks, lengthen its timeout in the phone's settings.");
  toast(`${opening} ${advice}`);
}

export function hush() {
  if (waiting.size) voice.cancel();
  waiting.clear();
}

function showSwitch() {
  setAttributes(byId("sound"), { "aria-pressed": on, "aria-label": t("Sound") });
  setChildren(byId("sound"), icon(on ? "sound" : "muted"));
}
