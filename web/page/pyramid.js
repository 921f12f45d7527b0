// The woodwork, seen from above: terraces, stairs and the sun platform with its letters and numbers.

import { svg } from "./dom.js";

const CELL = 100;
const TERRACE = 12;
const RIM = 26;
/** Carved where the platform has no cell. */
const STEPPED_CROSS = "M-6-30H6v12h12v12h12V6H18v12H6v12H-6V18h-12V6h-12V-6h12v-12h12z";

/** Where things are in the picture, for someone on that side's seat. */
export function layout({ columns, rows }, seat) {
  const place = (column, row) => {
    const [x, y] = seat === "east" ? [column, rows - 1 - row] : [columns - 1 - column, row];
    return [(x + 0.5) * CELL, (y + 0.5) * CELL];
  };
  return { place, centre: (cell) => place(cell.charCodeAt(0) - 97, cell[1] - 1) };
}

export function pyramid(setup, seat, { bare }) {
  const [width, height] = [setup.columns * CELL, setup.rows * CELL];
  // Letters grow with the platform, so that they stay the same size on the screen.
  const scale = Math.max(1, setup.columns / 6, setup.rows / 6);
  const square = (margin) => ({
    x: -margin,
    y: -margin,
    width: width + 2 * margin,
    height: height + 2 * margin,
  });
  const slab = (margin, name) => svg("rect", { ...square(margin), rx: 9, class: name });
  const rim = bare ? 8 : RIM * scale;
  // A large platform needs the room for its cells.
  const edge = bare ? rim : rim + (scale > 1 ? 1 : 2) * TERRACE;
  return {
    viewBox: Object.values(square(edge + 1)).join(" "),
    woodwork: [
      !bare && [
        slab(edge, "terrace low"),
        slab((edge + rim) / 2, "terrace"),
        stairs(width, height, rim, edge),
      ],
      slab(rim, "top"),
      slab(edge, "grain"),
      holes(setup, seat),
    ],
    lettering: !bare && labels(setup, seat, scale),
  };
}

function stairs(width, height, rim, edge) {
  const depths = [1, 3, 5].map((sixth) => rim + ((edge - rim) * sixth) / 6);
  const treads = depths.map(
    (depth) =>
      `M${width / 2 - 40} ${-depth}h80M${width / 2 - 40} ${height + depth}h80` +
      `M${-depth} ${height / 2 - 40}v80M${width + depth} ${height / 2 - 40}v80`,
  );
  return svg("path", { class: "stairs", d: treads.join(""), "stroke-width": (edge - rim) / 4.4 });
}

function holes(setup, seat) {
  const { place } = layout(setup, seat);
  return range(setup.columns).map((column) =>
    range(setup.rows).map((row) => {
      if (setup.cells.includes(letter(column) + (row + 1))) return null;
      const [x, y] = place(column, row);
      return svg("path", { class: "hole", d: STEPPED_CROSS, transform: `translate(${x} ${y})` });
    }),
  );
}

function labels(setup, seat, scale) {
  const { place } = layout(setup, seat);
  const inset = 11 * scale;
  const label = (text, x, y) => svg("text", { x, y, dy: ".34em" }, text);
  return svg(
    "g",
    { class: "labels", "font-size": 30 * scale, "aria-hidden": true },
    range(setup.columns).map((column) =>
      label(letter(column), place(column, 0)[0], setup.rows * CELL + 0.8 * inset),
    ),
    range(setup.rows).map((row) => label(row + 1, -inset, place(0, row)[1])),
  );
}

const range = (length) => [...Array(length).keys()];

const letter = (column) => String.fromCharCode(97 + column);
