// The demo's board has no buzzer, so the page plays its tunes. It never speaks: the page has its own voice.

import { secondsSince } from "./clock.js";
import { onUpdate } from "./live.js";

/** @import { State } from "./sheets/lazy.js" */

const LOUDNESS = 0.08;
const FADE_SECONDS = 0.008;
const OLD_SECONDS = 3;

const audio = new AudioContext();
/** @type {OscillatorNode | null} */
let sounding = null;
/** @type {number | undefined} */
let heard;
let on = false;

// Safari starts audio only within a tap, and this file comes too late for the tap that asked for it.
addEventListener("click", () => on && audio.resume());

onUpdate((/** @type {State} */ { tune }) => {
  if (!tune || tune.t === heard) return;
  heard = tune.t;
  if (on && audio.state === "running" && secondsSince(tune) < OLD_SECONDS) play(tune.notes);
});

/**
 * Follows the page's own switch.
 * @param {boolean} wanted
 * @param {State} state Its tune is over.
 */
export function listen(wanted, state) {
  on = wanted;
  heard = state.tune?.t;
  if (on) audio.resume();
  else play([]);
}

/** One tune at a time, as on a buzzer. @param {[hertz: number, milliseconds: number][]} notes */
function play(notes) {
  sounding?.stop();
  sounding = null;
  if (!notes.length) return;
  const wave = new OscillatorNode(audio, { type: "triangle" });
  const volume = new GainNode(audio, { gain: 0 });
  let start = audio.currentTime;
  for (const [hertz, milliseconds] of notes) {
    const end = start + milliseconds / 1000;
    if (hertz) {
      wave.frequency.setValueAtTime(hertz, start);
      volume.gain.setValueAtTime(0, start).linearRampToValueAtTime(LOUDNESS, start + FADE_SECONDS);
      volume.gain.setValueAtTime(LOUDNESS, end - FADE_SECONDS).linearRampToValueAtTime(0, end);
    }
    start = end;
  }
  wave.connect(volume).connect(audio.destination);
  wave.start();
  wave.stop(start);
  sounding = wave;
}
