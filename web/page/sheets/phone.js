import { html } from "../dom.js";
import { chooseLanguage, chosenLanguage, languages, t } from "../language.js";
import { rememberInTab } from "../memory.js";
import { prefer, preferences } from "../preferences.js";
import { isSoundOn } from "../sound.js";
import { choice, heading, note, onOrOff } from "./controls.js";

const languageOptions = () => [
  [null, t("Automatic")],
  ...Object.entries(languages).map(([lang, name]) => [lang, html("span", { lang }, name)]),
];
const SEATS = [
  ["east", t("East's seat")],
  ["west", t("West's seat")],
];
const THEMES = [
  ["auto", t("Automatic")],
  ["light", t("Light")],
  ["dark", t("Dark")],
];

function changeLanguage(code) {
  rememberInTab("resume", { sound: isSoundOn() });
  chooseLanguage(code);
}

export const phoneSheet = {
  facts: () => preferences,
  build: () => [
    heading(t("Language")),
    choice(t("Language"), languageOptions(), chosenLanguage(), changeLanguage),
    heading(t("See the board from")),
    choice(t("See the board from"), SEATS, preferences.seat, (seat) => prefer({ seat })),
    heading(t("Theme")),
    choice(t("Theme"), THEMES, preferences.theme, (theme) => prefer({ theme })),
    onOrOff(t("Speak every turn"), preferences.speakTurns, (speakTurns) => prefer({ speakTurns })),
    note(t("With sound on, codes, removals, mistakes and the result are always spoken.")),
    heading(t("If the screen locks")),
    note(
      t(
        "Turning sound on also tries to keep the screen awake. If it still locks, turn power saving off, or lengthen Auto-Lock (iPhone: Settings, Display & Brightness) or Screen timeout (Android: Settings, Display). The game goes on either way, and the page catches up when it wakes.",
      ),
    ),
  ],
};
