// Joins the parts of the page.

import { announce } from "./announcer.js";
import { checkAccess, pairFromAddress } from "./api.js";
import { connect } from "./connection.js";
import { showCoach } from "./hand/coach.js";
import { startGestures } from "./hand/gestures.js";
import { followTable } from "./hand/hand.js";
import { byItself, live, onUpdate, update } from "./live.js";
import { watchResults } from "./missed-result.js";
import { faceComputer, startTheme } from "./preferences.js";
import { showSheet, startSheets } from "./sheets/sheet.js";
import { startSound } from "./sound.js";
import { showActions, startActions } from "./table/actions.js";
import { showAlerts } from "./table/alerts.js";
import { showBanner, startBanner } from "./table/banner.js";
import { showPlatform } from "./table/platform.js";
import { showRail } from "./table/rail.js";
import { showSeats } from "./table/seats.js";
import { startZoom } from "./table/zoom.js";
import { startTaps } from "./taps.js";

const starts = [startTheme, startBanner, startSound, startActions, startSheets, startGestures, startZoom, startTaps];
for (const start of starts) byItself(start);

// The banner and the platform fit themselves into the room that the others leave.
const parts = [showAlerts, showSeats, showCoach, showActions, showBanner, showPlatform, showRail, showSheet];
for (const listener of [followTable, faceComputer, ...parts]) onUpdate(listener);

addEventListener("hashchange", pairFromAddress);
await pairFromAddress();

connect((state, afterBreak) => {
  if (afterBreak && live.state) checkAccess();
  byItself(announce, state, afterBreak);
  watchResults(state, afterBreak);
  update({ state, current: true });
});
