// The user's actions, taken one at a time. A click that is made while the server is still answering
// the one before it is neither lost, nor applied to a position that is about to change.

let waiting = [];
let acting = null;
let isStuck = false;
let endedAt = 0;

/** Runs the action now, or once earlier ones are done. It is done when its promise settles. */
export function inTurn(action) {
  waiting.push(action);
  if (!acting || isStuck) next();
}

/** While a request waits for Retry, it must not hold back what the user does instead. */
export function setStuck(stuck) {
  isStuck = stuck;
  if (stuck) waiting = [];
}

/** When the last action was done, by `performance.now`, or null while one is under way. */
export function lastTurnEnded() {
  return acting && !isStuck ? null : endedAt;
}

export function forgetTurns() {
  [waiting, acting] = [[], null];
}

async function next() {
  const turn = { action: waiting.shift() };
  acting = turn.action ? turn : null;
  if (!acting) return;
  try {
    await turn.action();
  } finally {
    endedAt = performance.now();
    if (acting === turn) next();
  }
}
