// Gives each open sheet or box one entry in the browser's history, so that Back closes it and stays on the page.

let entries = 0;
let rewinding = false;
let openLayers = () => 0;

/**
 * @param {() => number} count How many sheets and boxes lie on top of each other.
 * @param {() => void} closeTop
 */
export function startBackButton(count, closeTop) {
  openLayers = count;
  // A reload leaves the entries of the sheets that were open.
  entries = history.state?.layers ?? 0;
  addEventListener("popstate", ({ state }) => {
    entries = state?.layers ?? 0;
    if (!rewinding) while (count() > entries) closeTop();
    rewinding = false;
    matchHistory();
  });
}

/** To be called whenever a sheet or a box has opened or closed. */
export function matchHistory() {
  if (rewinding) return;
  while (entries < openLayers()) history.pushState({ layers: ++entries }, "");
  rewinding = entries > openLayers();
  if (rewinding) history.go(openLayers() - entries);
}
