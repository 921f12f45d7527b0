import { svg } from "./dom.js";

const SPEAKER = "M4 9v6h4l5 4V5L8 9z";

/** Outlines on a square of 24. */
export const OUTLINES = {
  back: "M15 5l-7 7 7 7",
  board: "M2 20v-5h3.5v-5H9V5h6v5h3.5v5H22v5z",
  close: "M6 6l12 12M18 6L6 18",
  computer: "M6 6h12v12H6zM10 10h4v4h-4zM9 3v3m6-3v3M9 18v3m6-3v3M3 9h3m-3 6h3m12-6h3m-3 6h3",
  down: "M12 5v14m-6-6l6 6 6-6",
  draw: "M5 9h14M5 15h14",
  flag: "M6 21V4h12l-3 4.5 3 4.5H6",
  forward: "M9 5l7 7-7 7",
  hint: "M9.5 20.5h5M9 17c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8z",
  history: "M12 3a9 9 0 1 0 .01 0M12 7v5l3.5 2",
  key: "M8 11a4.5 4.5 0 1 0 .01 0M11.5 12.5L20 4m-3.5 3.5l3 3",
  menu: "M9 6h6M6 12h12M3 18h18",
  muted: `${SPEAKER}M17 9.5l5 5m0-5l-5 5`,
  new: "M12 5v14M5 12h14",
  phone: "M7 3h10v18H7zM11 17.5h2",
  players: "M9 4a3.5 3.5 0 1 0 .01 0M2.5 20a6.5 6 0 0 1 13 0M16 4.5a3.5 3.5 0 0 1 0 6m2.5 4.5q3 1.5 3 5",
  question: "M8 8.5a4 4 0 1 1 6 3.5q-2 1-2 3m0 4v.1",
  redo: "M15 4l5 5-5 5M20 9H10a5.5 5.5 0 0 0 0 11h3",
  sound: `${SPEAKER}M16.5 9q2 3 0 6m3-9q4.5 6 0 12`,
  tick: "M4 13l5 5L20 7",
  tool: "M20.5 7a5.5 5.5 0 0 1-7.3 6.2L6.5 20 4 17.5l6.8-6.7A5.5 5.5 0 0 1 17 3.5L14 6.5 17.5 10z",
  turn: "M8 20V4M4 8l4-4 4 4m4-4v16m-4-4l4 4 4-4",
  undo: "M9 4L4 9l5 5M4 9h10a5.5 5.5 0 0 1 0 11h-3",
  up: "M12 19V5m-6 6l6-6 6 6",
  warning: "M12 5v9m0 5v.1",
  wifi: "M2.5 9.5a14 14 0 0 1 19 0M6 13.5a9 9 0 0 1 12 0M9.5 17a4 4 0 0 1 5 0M12 20v.1",
  zoom: "M10 3.5a6.5 6.5 0 1 0 .01 0M15 15l6 6M7 10h6m-3-3v6",
};

export const icon = (name) =>
  svg(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true },
    svg("path", { d: OUTLINES[name] }),
  );
