// How values are spelt.

export function pliesText(plies) {
  return `${plies} ${plies === 1 ? "ply" : "plies"}`;
}

/** "win in 7" or "draw". */
export function valueText({ outcome, plies }) {
  return plies === null ? outcome : `${outcome} in ${plies}`;
}

/** "W7" or "D". */
export function valueCode({ outcome, plies }) {
  return outcome[0].toUpperCase() + (plies ?? "");
}

export function verdictText(game, { winner, plies }) {
  if (winner === null) return "Draw with best play";
  return `${game.players[winner]} wins in ${pliesText(plies)}`;
}

export function capitalised(text) {
  return text[0].toUpperCase() + text.slice(1);
}
