// Runs before the page's own scripts. It stands in for the stream, and looks at the page after each state.

const faults = [];
let stream;

window.EventSource = class extends EventTarget {
  constructor() {
    super();
    stream = this;
  }

  close() {}
};
addEventListener("error", (event) => faults.push(event.error?.stack ?? event.message));
addEventListener("unhandledrejection", (event) => faults.push(event.reason?.stack ?? String(event.reason)));
console.error = (...parts) => faults.push(parts.map((part) => part?.stack ?? part).join(" "));

// The page throws a part's fault again from a timer. Waiting for a real one after each state would take too long.
const { setTimeout: later } = window;
window.setTimeout = (work, delay, ...values) =>
  delay === undefined ? queueMicrotask(work) : later(work, delay, ...values);

window.listening = () => Boolean(stream);

/** Gives the first state that was not shown, and why. Null in `messages` is a break in the stream. */
window.showAll = async (messages) => {
  const { stoneName } = await import("/page/words.js");
  for (const [index, data] of messages.entries()) {
    if (data === null) {
      dispatchEvent(new Event("offline"));
    } else {
      const state = JSON.parse(data);
      const ping = JSON.stringify({ t: state.events.at(-1)?.t ?? 0 });
      stream.onopen?.();
      stream.dispatchEvent(new MessageEvent("ping", { data: ping }));
      stream.dispatchEvent(new MessageEvent("state", { data }));
      await null;
      faults.push(...unshown(state, stoneName));
    }
    await null;
    if (faults.length) return { index, why: faults[0] };
  }
  return null;
};

function* unshown(state, stoneName) {
  const { phase, current } = document.body.dataset;
  if (phase !== state.phase || current !== "true") yield `the page's phase is ${phase}, and current is ${current}`;
  const prompt = document.getElementById("prompt").textContent;
  // The page has its own words for a result.
  if (state.phase !== "over" && prompt !== state.prompt) yield `the page says "${prompt}"`;
  const stones = state.phase === "offline" ? state.board : state.standing;
  const labels = new Map(
    [...document.querySelectorAll("#platform [data-cell]")].map((cell) => [cell.dataset.cell, cell.ariaLabel]),
  );
  for (const cell of state.setup.cells.filter((name) => !state.ignored.includes(name))) {
    const wanted = `${cell}, ${stones[cell] ? stoneName(stones[cell]) : "empty"}`;
    if (!labels.get(cell)?.startsWith(wanted)) yield `the page has "${labels.get(cell)}" for "${wanted}"`;
  }
}
