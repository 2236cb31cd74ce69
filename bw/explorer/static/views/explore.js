// Free play for both sides, with every value on show.

import { addressOf, writeAddress } from "../address.js";
import { enable, fitHeight, mount, onPress } from "../dom.js";
import { memoryOf } from "../memory.js";
import { showAlert } from "../messages.js";
import { addHistory } from "../panels/history.js";
import { addMoveList } from "../panels/move-list.js";
import { addShelf } from "../panels/shelf.js";
import { addTurnQuestion } from "../panels/turn-question.js";
import { inTurn } from "../turns.js";
import { capitalised } from "../words.js";

export async function explore({ game, stage, panel, server, position, table }) {
  const { line } = stage;
  const memory = memoryOf(game, "explore");
  const { positions, ...last } = memory.recall() ?? {};
  const kept = positions && last;
  const wanted = revisited(kept, history.state) ?? keptAt(kept, positions, position);
  const refuse = (cause) => showAlert(`Your last line cannot be shown: ${cause}.`);
  const resumed = wanted && (await server.ask("line", wanted, refuse));
  const first = resumed ?? (await server.ask("line", { start: position ?? game.start, moves: [] }));

  const parts = mount(panel, "explore");
  const showMoves = addMoveList(panel, game, stage);
  addHistory(panel, game, stage);
  const setAside = addShelf(panel, game, "line", bringBack);
  const answer = (turn) => startAt(parts.position.value, turn);
  const askTurn = addTurnQuestion(parts.question, game, answer);
  let playingOut = false;
  // It tells a line from the one that replaced it, though they may begin alike.
  let begunAt = resumed ? wanted.begunAt : Date.now();
  let keepsText = false;

  const here = () => ({ game: game.name, position: line.current.position });
  const work = () => workOf(line.steps, line.ply);

  function show({ advanced }) {
    const options = { values: true, onMove: makeMove, advanced };
    stage.show(options);
    showMoves(options);
    if (!keepsText) showText();
    parts.sanmill.hidden = !line.current.fen;
    parts.fen.textContent = line.current.fen;
    parts.edit.href = addressOf({ ...here(), view: "edit" });
    parts.play.href = addressOf({ ...here(), view: "play" });
    enable(parts.bestLine, line.current.solved && !line.current.ending);
    writeAddress(here(), false, { ...work(), begunAt });
    memory.keep({ ...work(), begunAt, positions: line.steps.map((step) => step.position) });
  }

  function showText() {
    parts.position.value = line.current.position;
    fitHeight(parts.position);
    askTurn(false);
  }

  function setPlayingOut(playing) {
    server.interrupt();
    playingOut = playing;
    parts.bestLine.textContent = playing ? "Stop" : "Play best line";
  }

  /** A step of the user's own, which the browser's Back button undoes. */
  function visit(steps, ply) {
    showAlert("");
    const isNew = JSON.stringify(workOf(steps, ply)) !== JSON.stringify(work());
    if (isNew) writeAddress(here(), true, history.state ?? {}); // a copy, which `show` fills in
    line.load(steps, ply);
  }

  /** Goes on from here by these steps, in place of whatever followed. */
  function branch(steps) {
    if (line.lastPly - line.ply > 1) setAside(work(), { quietly: true });
    visit(line.continuedBy(steps), line.ply + 1);
  }

  function replaceLine(steps, ply) {
    setAside(work());
    begunAt = Date.now();
    visit(steps, ply);
  }

  async function makeMove({ text }) {
    setPlayingOut(false);
    if (line.moves[line.ply] === text) return visit(line.steps, line.ply + 1);
    branch((await server.ask("line", { start: line.current.position, moves: [text] })).steps);
  }

  async function playOut() {
    server.interrupt();
    branch((await server.ask("best-line", { start: line.current.position })).steps);
    setPlayingOut(true);
    stage.playForward(server).then(() => setPlayingOut(false));
  }

  /** `turn` is the user's answer, if the text is a board that does not say. */
  async function startAt(text, turn) {
    setPlayingOut(false);
    const refuse = (cause) => showAlert(`${capitalised(cause)}.`);
    const report = await server.ask("setup", { text, turn }, refuse);
    if (report?.steps) return replaceLine(report.steps, 0);
    if (report) showAlert("");
    askTurn(Boolean(report));
  }

  async function renewValues() {
    setPlayingOut(false);
    const { steps } = await server.ask("line", work());
    keepsText = true;
    line.load(steps, line.ply);
    keepsText = false;
  }

  async function bringBack(earlier) {
    setPlayingOut(false);
    replaceLine((await server.ask("line", earlier)).steps, earlier.ply);
  }

  table.onChange = renewValues;
  line.onChange(show);
  line.addEventListener("seek", () => setPlayingOut(false));
  onPress(parts.bestLine, () => (playingOut ? setPlayingOut(false) : playOut()));
  onPress(parts.reset, () => startAt(game.start));
  parts.position.addEventListener("focus", () => playingOut && setPlayingOut(false));
  parts.position.addEventListener("input", () => {
    fitHeight(parts.position);
    askTurn(false);
  });
  parts.position.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    parts.form.requestSubmit();
  });
  parts.form.addEventListener("submit", (event) => {
    event.preventDefault();
    const text = parts.position.value;
    inTurn(() => startAt(text));
  });
  line.load(first.steps, resumed ? wanted.ply : 0);
  if (kept && !(resumed && isPartOf(kept, wanted))) setAside(kept);
  setAside.takeDown(work());
}

function workOf(steps, ply) {
  const moves = steps.slice(1).map((step) => step.played.text);
  return { start: steps[0].position, moves, ply, finished: Boolean(steps.at(-1).ending) };
}

/** After Back, Forward or a reload: the line that was `visited` here, and any later moves of it. */
function revisited(kept, visited) {
  if (!visited?.moves) return null;
  const hasGrown = kept && kept.begunAt === visited.begunAt && isPartOf(visited, kept);
  return hasGrown ? { ...kept, ply: visited.ply } : visited;
}

/** The line from before, if the position is on it or none is asked for. */
function keptAt(kept, positions, position) {
  if (!kept) return null;
  const isThere = !position || positions[kept.ply] === position;
  const ply = isThere ? kept.ply : positions.indexOf(position);
  return ply >= 0 ? { ...kept, ply } : null;
}

function isPartOf(part, whole) {
  return part.start === whole.start && part.moves.every((move, n) => move === whole.moves[n]);
}
