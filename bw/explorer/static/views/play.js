// A game against the computer. Values stay hidden until they are asked for or the game is over.

import { writeAddress } from "../address.js";
import { enable, mount, onPress, showAlert } from "../dom.js";
import { memoryOf } from "../memory.js";
import { addAnalysis } from "../panels/analysis.js";
import { addHistory } from "../panels/history.js";
import { addMoveList } from "../panels/move-list.js";
import { capitalised, resultWords } from "../words.js";

// An instant reply would hide the move before it.
const LEAST_THINKING_MILLISECONDS = 600;

export async function play({ game, stage, panel, server, position }) {
  const { line } = stage;
  const parts = mount(panel, "play");
  const showAnalysis = addAnalysis(panel, game, stage);
  const showMoves = addMoveList(panel, game, stage);
  const memory = memoryOf(game, "play");
  let match;
  let report;

  const showsValues = () => parts.values.checked || Boolean(report.result);
  const isComputersTurn = () => !report.result && report.steps.at(-1).chooser !== match.human;
  const lastOwnPly = () => line.steps.findLastIndex(({ played }) => played?.side === match.human);
  addHistory(panel, line, showsValues);

  function show({ advanced }) {
    const isLatest = line.ply === line.lastPly;
    const canMove = isLatest && !report.result && !isComputersTurn();
    const options = { values: showsValues(), onMove: canMove ? makeMove : null, advanced };
    if (isLatest && report.result) {
      options.words = { ...resultWords(report.result), side: report.winner };
    } else if (!options.values) {
      const now = canMove ? "Your turn" : "The computer is thinking…";
      options.words = { note: isLatest ? now : "An earlier position: go forward to play on" };
    }
    stage.show(options);
    showMoves({ ...options, values: parts.values.checked });
    showAnalysis(report.result ? report : null);
    enable(parts.undo, match.resigned || lastOwnPly() > 0);
    enable(parts.resign, !report.result);
  }

  /** Shows the match with these changes, then lets the computer move for as long as it must. */
  async function update(changes) {
    server.interrupt();
    const changed = { ...match, ...changes };
    report = await server.ask("line", changed);
    match = changed;
    memory.keep(match);
    parts.side.value = match.human;
    parts.level.value = match.level;
    line.load(report.steps);
    if (!isComputersTurn()) return;
    const [{ move }] = await Promise.all([
      server.ask("computer-move", match),
      server.pause(LEAST_THINKING_MILLISECONDS),
    ]);
    await update({ moves: [...match.moves, move] });
  }

  function makeMove({ text }) {
    showAlert("");
    return update({ moves: [...match.moves, text] });
  }

  function takeBack() {
    if (match.resigned) return update({ resigned: false });
    return update({ moves: match.moves.slice(0, lastOwnPly() - 1) });
  }

  parts.side.append(...game.players.map((name, side) => new Option(name, side)));
  parts.level.append(...game.levels.map((level) => new Option(capitalised(level), level)));
  parts.side.onchange = () => update({ human: Number(parts.side.value), resigned: false });
  parts.level.onchange = () => update({ level: parts.level.value });
  parts.values.onchange = () => line.load(line.steps, line.ply);
  onPress(parts.restart, () => update({ start: game.start, moves: [], resigned: false }));
  onPress(parts.undo, takeBack);
  onPress(parts.resign, () => update({ resigned: true }));
  line.onChange(show);
  writeAddress({ game: game.name, view: "play" }); // so that a reload does not start again
  await update(await firstMatch(game, server, memory.recall(), position));
}

/** The match from before, unless the address gives a position to start from. */
async function firstMatch(game, server, kept, position) {
  if (kept && !position && (await server.tryAsking("line", kept))) return kept;
  const start = position ?? game.start;
  const { steps } = await server.ask("line", { start, moves: [] });
  const [human, level] = [position ? steps[0].chooser : 0, kept?.level ?? game.levels.at(-1)];
  return { start, moves: [], human, level, resigned: false };
}
