// A game against the computer. Values stay hidden until they are asked for or the game is over.

import { writeAddress } from "../address.js";
import { download, enable, mount, onPress } from "../dom.js";
import { memoryOf } from "../memory.js";
import { showAlert } from "../messages.js";
import { addAnalysis } from "../panels/analysis.js";
import { addCoach } from "../panels/coach.js";
import { addHistory } from "../panels/history.js";
import { addMoveList } from "../panels/move-list.js";
import { bindSettings } from "../panels/settings.js";
import { addShelf } from "../panels/shelf.js";

// An instant reply would hide the move before it.
const LEAST_THINKING_MILLISECONDS = 600;
const EARLIER = "An earlier position: go forward to play on";
const HUMAN = "human"; // as records name the user
// `makers` says who made each move, since the user can change sides. `excused` is the length of the
// game when the user last chose to play on after a mistake. `undone` has what Redo would restore.
const UNPLAYED = { moves: [], makers: [], resigned: false, excused: 0, undone: [] };

export async function play({ game, stage, panel, server, position, table }) {
  const { line } = stage;
  const memory = memoryOf(game, "play");
  const kept = memory.recall();
  // `next` is the settings that are chosen but not yet in force, as when the game is over.
  let { match, report, next = null } = await firstMatch(game, server, kept, position);
  let hint = null;

  const { showCoach, revealCoach } = addCoach(panel, { takeBack, refute, playOn });
  const parts = mount(panel, "play");
  const showSettings = bindSettings(parts, game, table, choose);
  const showAnalysis = addAnalysis(panel, game, stage);
  const showMoves = addMoveList(panel, game, stage);
  const showsValues = () => parts.values.checked || Boolean(report.result);
  const pliesPlayed = () => match.moves.length;
  addHistory(panel, game, stage, { marksMistakes: showsValues, pliesPlayed });
  const setAside = addShelf(panel, game, "game", replaceMatch);

  const reveal = () => stage.reveal();
  const latest = () => report.steps.at(-1);
  const isComputersTurn = () => !report.result && latest().chooser !== match.human;
  const lastPlyOf = (side) => report.steps.findLastIndex(({ played }) => played?.side === side);
  const isUsersMove = (ply) => match.makers[ply - 1] === HUMAN;

  /** The coach's verdict, if it is on the user's move and the game waits for an answer to it. */
  function openVerdict() {
    const isOpen = !match.resigned && match.excused !== match.moves.length;
    const isUsers = isUsersMove(match.moves.length) && latest().played.side === match.human;
    return isOpen && isUsers ? report.verdict : null;
  }

  function show({ advanced } = {}) {
    const verdict = openVerdict();
    const isLatest = line.ply === match.moves.length;
    const canMove = isLatest && !report.result && !isComputersTurn() && !verdict;
    const options = { values: showsValues(), onMove: canMove ? makeMove : null, advanced };
    stage.show({ ...options, words: wordsNow(verdict, canMove) });
    if (isLatest) stage.board.suggest(verdict?.refutation[1]?.played ?? hint?.move);
    showCoach(verdict);
    showMoves({ ...options, values: parts.values.checked });
    showAnalysis(report.result ? report : null);
    showSettings({ ...match, ...next });
    parts.options.hidden = !table.coverage;
    parts.heading.textContent = report.result ? "Next game" : "This game";
    enable(parts.hint, canMove);
    enable(parts.undo, match.resigned || lastPlyOf(match.human) > 0);
    enable(parts.redo, match.undone.length > 0 && !report.result);
    enable(parts.resign, !report.result);
  }

  function wordsNow(verdict, canMove) {
    const beyond = line.ply - match.moves.length;
    if (beyond > 0) return { feedback: "Not played: this is how the mistake is punished." };
    if (beyond < 0) return showsValues() ? {} : { note: EARLIER };
    if (verdict) return { feedback: verdict.headline, tone: "wrong" };
    if (report.result) return resultWords();
    if (server.stalled) return { note: "Waiting for the server" };
    if (hint) return { feedback: hint.words };
    const isComputers = !isUsersMove(match.moves.length) && latest().played?.side !== match.human;
    if (canMove && report.verdict && isComputers) {
      return { feedback: `The computer slipped. ${report.verdict.headline}`, tone: "right" };
    }
    const ownPly = lastPlyOf(match.human);
    const remark = match.coach && isUsersMove(ownPly) && report.steps[ownPly].played.remark;
    const turn = showsValues() ? {} : { note: canMove ? "Your turn" : "The computer is thinking…" };
    return { ...turn, feedback: remark || "" };
  }

  function resultWords() {
    const { winner, sentence } = latest().ending;
    if (winner === null) return {};
    // Redo can bring back the end of a game that the user played on the other side.
    const played = [0, 1].filter((side) => isUsersMove(lastPlyOf(side)));
    const side = played.length === 1 && !match.resigned ? played[0] : match.human;
    return { headline: winner === side ? "You win" : "You lose", note: sentence };
  }

  /** Puts these changes and any chosen settings in force, once the server has taken them. */
  async function update(changes, onTaken) {
    server.interrupt();
    const changed = { ...match, ...next, ...changes };
    const answer = await server.ask("match", changed);
    onTaken?.();
    [match, report, hint, next] = [changed, answer, null, null];
    begin();
  }

  function remember() {
    memory.keep({ match, next, finished: Boolean(report.result), values: parts.values.checked });
  }

  function begin() {
    remember();
    line.load(report.steps);
    if (openVerdict()) {
      stage.reveal();
      revealCoach();
    } else if (isComputersTurn()) reply();
    else if (report.result && report.lacksOpinions) addOpinions();
  }

  /** The search takes some seconds over the moves that no table covers, so nothing waits for it. */
  async function addOpinions() {
    report = await server.ask("match", { ...match, opinions: true });
    line.load(report.steps, line.ply);
  }

  /** Shows the match again, in the same place, now that the table has more values or fewer. */
  async function renewValues() {
    const { ply } = line;
    server.interrupt();
    [report, hint] = [await server.ask("match", match), null];
    await resume();
    line.seek(ply);
  }

  async function resume() {
    begin();
    if (next && !report.result) await update({}); // the server never took these settings
  }

  async function reply() {
    const [{ move, maker }] = await Promise.all([
      server.ask("computer-move", match),
      server.pause(LEAST_THINKING_MILLISECONDS),
    ]);
    // After a change of side, this move would replace those that were taken back, unasked.
    const replaced = match.undone.length > 0 && withAllRedone(match);
    await update(extendedBy([move], [maker]), () => setAside(replaced || null));
  }

  function replaceMatch(changes) {
    const finished = Boolean(report.result);
    return update(changes, () => setAside({ ...match, finished }, { quietly: finished }));
  }

  function extendedBy(moves, makers) {
    return { moves: [...match.moves, ...moves], makers: [...match.makers, ...makers], undone: [] };
  }

  function makeMove({ text }) {
    showAlert("");
    return update(extendedBy([text], [HUMAN]));
  }

  function takeBack() {
    const { moves, makers, resigned, excused } = match;
    // To the user's turn, on the side that is about to be theirs if that has moved yet.
    const ply = [next?.human ?? match.human, match.human].map(lastPlyOf).find((each) => each > 0);
    const kept = resigned ? moves.length : ply - 1;
    const taken = { moves: moves.slice(kept), makers: makers.slice(kept), excused };
    return update({
      moves: moves.slice(0, kept),
      makers: makers.slice(0, kept),
      resigned: false,
      excused: resigned ? excused : 0,
      undone: resigned ? match.undone : [...match.undone, taken],
    });
  }

  function redo() {
    const { moves, makers, excused } = match.undone.at(-1);
    return update({ ...extendedBy(moves, makers), excused, undone: match.undone.slice(0, -1) });
  }

  function playOn() {
    return update({ excused: match.moves.length });
  }

  function refute() {
    server.interrupt();
    line.load([...report.steps, ...openVerdict().refutation.slice(1)], match.moves.length);
    stage.playForward(server);
  }

  async function giveHint() {
    server.interrupt();
    hint = await server.ask("hint", match);
    show();
    stage.reveal();
  }

  /** A finished game is a fact, so a choice that is made after it is for the next one. */
  function choose(setting) {
    next = { ...next, ...setting };
    remember();
    return report.result ? show() : update({});
  }

  parts.values.checked = Boolean(kept?.values) && match === kept.match;
  parts.values.onchange = () => {
    remember();
    line.load(line.steps, line.ply);
  };
  onPress(parts.restart, () => replaceMatch({ ...UNPLAYED, start: game.start }).then(reveal));
  onPress(parts.hint, giveHint);
  onPress(parts.undo, takeBack);
  onPress(parts.redo, redo);
  onPress(parts.resign, () => update({ resigned: true }).then(reveal));
  onPress(parts.save, () => download(`${game.name}.txt`, report.record));
  onPress(parts.savePgn, () => download(`${game.name}.pgn`, report.pgn));
  line.onChange(show);
  line.addEventListener("seek", () => openVerdict() && server.interrupt());
  server.onStall = show;
  table.onChange = renewValues;
  if (kept && match !== kept.match) setAside({ ...kept.match, finished: kept.finished });
  await resume();
  writeAddress({ game: game.name, view: "play" }); // so that a reload does not start again
}

function withAllRedone(match) {
  const parts = [match, ...match.undone.toReversed()];
  const [moves, makers] = ["moves", "makers"].map((key) => parts.flatMap((part) => part[key]));
  return { ...match, moves, makers, undone: [] };
}

/** The match from before, unless the address gives a position to start from. */
async function firstMatch(game, server, kept, position) {
  if (kept?.match && !position) {
    const refuse = (cause) => showAlert(`Your last game cannot be shown: ${cause}.`);
    const report = await server.ask("match", kept.match, refuse);
    if (report) return { ...kept, report };
  }
  const { level = game.levels[0].name, coach = false } = { ...kept?.match, ...kept?.next };
  const match = { ...UNPLAYED, start: position ?? game.start, human: 0, level, coach };
  if (position) match.human = (await server.ask("line", match)).steps[0].chooser;
  return { match, report: await server.ask("match", match) };
}
