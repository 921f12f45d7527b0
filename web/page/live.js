// What the page knows now. Whoever changes it calls `update`, and every part of the page redraws.

export const live = {
  /** The live state of docs/api.md, once the first has come. */
  state: null,
  /** False while `state` may be out of date. */
  current: false,
  access: { paired: false, open_table: false, known: false },
};

const listeners = [];

export const onUpdate = (listener) => listeners.push(listener);

export function update(changes) {
  Object.assign(live, changes);
  if (live.state) for (const listener of listeners) byItself(listener, live.state);
}

/** Runs one part of the page so that its fault is reported, and stops no other. */
export function byItself(part, ...values) {
  try {
    part(...values);
  } catch (error) {
    setTimeout(() => {
      throw error;
    });
  }
}

export const mayPlay = () => live.access.paired || live.access.open_table;

/** The setup and the players that commands act on: while a result is on show, those of the next game. */
export const seating = (state) => state.next_game ?? state;

/** Whether the next thing to happen is a turn: in a game, or on the cleared platform after one. */
export const awaitsTurn = (state) =>
  (state.phase === "playing" && state.exercise?.stage !== "solved") ||
  (state.phase === "over" && Boolean(state.next_game?.ready));

export const betweenGames = (state) => Boolean(state.next_game) || state.moves.length === 0;

/** The next step of the way back. A stone that is to be moved has a `lift` and a `put`, and this is the `put`. */
export function nextFix({ fixes }) {
  const [first] = fixes;
  return (first?.do === "lift" && fixes.find(({ from }) => from === first.cell)) || first;
}

/** Cell to stone, for those that are lifted in play or are to be put back. */
export function absentStones({ phase, board, standing, fixes, lights, exercise }) {
  if (exercise?.stage === "solved") return {};
  const away = ([cell]) => !standing[cell] && (phase === "playing" || lights[cell] === "missing");
  const lifted = Object.entries(board).filter(away);
  const missing = fixes.filter((fix) => fix.do === "put").map(({ cell, stone }) => [cell, stone]);
  return Object.fromEntries([...lifted, ...missing]);
}
