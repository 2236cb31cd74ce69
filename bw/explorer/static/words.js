// How values and positions are put into words.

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

function verdictText(game, { solved, winner, plies }) {
  if (!solved) return "No values: no table covers this position";
  if (winner === null) return "Draw with best play";
  return `${game.players[winner]} wins in ${pliesText(plies)}`;
}

/** What the stage usually says about a step. */
export function wordsFor(game, step, values) {
  const story = step.played?.story;
  if (step.ending) {
    const { headline, detail, winner } = step.ending;
    return { headline, note: detail, side: winner, story };
  }
  const note = values ? (step.note ?? verdictText(game, step)) : "";
  return { headline: step.prompt, note, side: step.chooser, story };
}

/** A drop's text is a bare square, which in a sentence could be taken for a number. */
export function movePhrase({ text, origin, target, taken }) {
  return origin === null && target !== null && !taken.length ? `a drop on ${text}` : text;
}

export function capitalised(text) {
  return text[0].toUpperCase() + text.slice(1);
}
