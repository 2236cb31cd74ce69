// Puzzles from the table. A puzzle is only a position: its value says what must be done.

import { addressOf, writeAddress } from "../address.js";
import { enable, mount, onPress } from "../dom.js";
import { memoryOf } from "../memory.js";
import { showAlert } from "../messages.js";
import { capitalised, movePhrase, pliesText, valueText } from "../words.js";

const WIN_LENGTHS = [1, 3, 5, 7, 9, 11, 15];
const SAVE = "save";
const FIRST_KIND = 3;
const REPLY_MILLISECONDS = 700;
const NO_TABLE = { headline: "Puzzles", note: "They are drawn from the game's table" };

export async function puzzles({ game, stage, panel, server, position, table }) {
  const { line } = stage;
  const parts = mount(panel, "puzzles");
  const memory = memoryOf(game, "puzzle");
  const kept = memory.recall();
  let kind = kept?.kind ?? FIRST_KIND;
  let revealedAt = null; // the ply whose answer has been given away

  const state = () => (revealedAt === null ? progressOf(line.steps) : "revealed");
  const work = () => ({ start: line.steps[0].position, moves: line.moves, revealedAt, kind });

  function show({ advanced } = {}) {
    const now = state();
    const values = now === "solved" || now === "revealed";
    const onMove = now === "open" && line.ply === line.lastPly ? answer : null;
    const words = { ...(values ? {} : headlineOf(line)), ...feedbackOn(now, line, revealedAt) };
    stage.show({ values, onMove, advanced, words });
    parts.kind.value = kind;
    enable(parts.retry, line.lastPly > 0);
    enable(parts.reveal, now === "open" || now === "failed");
    parts.explore.href = addressOf({ game: game.name, position: line.steps[0].position });
    memory.keep(work());
  }

  /** Shows what is in force, which may be no puzzle at all. */
  function showAsBefore(feedback) {
    parts.kind.value = kind;
    if (line.current) show();
    else stage.say({ headline: "Puzzles" });
    if (feedback) stage.tell(feedback);
  }

  function enter(steps) {
    line.load(steps, revealedAt ?? steps.length - 1);
    if (state() === "waiting") defend();
  }

  async function answer({ text }) {
    server.interrupt();
    const start = line.steps.at(-1).position;
    const { steps } = await server.ask("line", { start, moves: [text] });
    enter([...line.steps, steps[1]]);
  }

  /** After a right move towards a win, the table defends for as long as it can. */
  async function defend() {
    await server.pause(REPLY_MILLISECONDS);
    await answer(line.steps.at(-1).moves[0]);
  }

  async function reveal() {
    server.interrupt();
    const ply = line.lastPly - (state() === "failed" ? 1 : 0);
    const { steps } = await server.ask("best-line", { start: line.steps[ply].position });
    revealedAt = ply;
    enter([...line.steps.slice(0, ply + 1), ...steps.slice(1)]);
    stage.reveal();
  }

  async function pose({ start, moves = [], revealedAt: revealed = null }, push = false) {
    server.interrupt();
    const refuse = (cause) => showAlert(`Your last puzzle cannot be shown: ${cause}.`);
    const report = await server.ask("line", { start, moves }, refuse);
    if (!report) return void poseAnother();
    const [first] = report.steps;
    if (!first.solved || !taskText(first)) {
      const fault = first.solved ? "lost or over" : "not in the table";
      showAlert(`That position is ${fault}, so it makes no puzzle. Here is another.`);
      return void poseAnother();
    }
    writeAddress({ game: game.name, view: "puzzles", position: start }, push);
    if (first.plies === null || WIN_LENGTHS.includes(first.plies)) kind = first.plies ?? SAVE;
    revealedAt = revealed;
    enter(report.steps);
    if (push) stage.reveal();
  }

  /** The first search reads the whole table, so nothing else waits for one. */
  async function poseAnother(push = false) {
    const plies = parts.kind.value === SAVE ? null : Number(parts.kind.value);
    const wanted = { plies, seed: Math.floor(Math.random() * 2 ** 32) };
    server.interrupt();
    if (push) showAlert("");
    stage.tell("Searching the table…");
    const refuse = (cause) => {
      // The user has not chosen this kind, so open on one that the game is likelier to have.
      if (!push && !line.current && plies !== WIN_LENGTHS[0]) {
        parts.kind.value = kind = WIN_LENGTHS[0];
        return void poseAnother();
      }
      showAsBefore(`${capitalised(cause)}. Try another kind.`);
      if (line.current && state() === "waiting") defend();
    };
    const found = await server.ask("puzzle", wanted, refuse);
    if (found) await pose({ start: found.position }, push);
  }

  /** Opens on the first puzzle, or goes on with this one once the table has changed. */
  async function resume() {
    const { ply } = line;
    server.interrupt();
    parts.root.hidden = !table.coverage;
    panel.parentNode.classList.toggle("leading", !table.coverage);
    if (!table.coverage) return stage.clear(NO_TABLE);
    showAsBefore();
    if (line.current) await pose(work()).then(() => line.seek(ply));
    else if (kept && (!position || position === kept.start)) await pose(kept);
    else if (position) await pose({ start: position });
    else poseAnother();
  }

  parts.kind.append(
    ...WIN_LENGTHS.map((plies) => new Option(`Win in ${pliesText(plies)}`, plies)),
    new Option("Find the only saving move", SAVE),
  );
  parts.kind.onchange = () => poseAnother(true);
  onPress(parts.next, () => void poseAnother(true));
  onPress(parts.retry, () => pose({ start: line.steps[0].position }));
  onPress(parts.reveal, reveal);
  enable(parts.retry, false);
  enable(parts.reveal, false);
  line.onChange(show);
  server.onStall = showAsBefore;
  table.onChange = resume;
  await resume();
}

/** "open", "waiting" (for the reply), "failed" or "solved". */
function progressOf(steps) {
  const { played, ending, chooser } = steps.at(-1);
  if (!played) return "open";
  if (!played.best) return "failed";
  if (ending || played.outcome === "draw") return "solved";
  return chooser === steps[0].chooser ? "open" : "waiting";
}

/** What the solver must do, or null if there is nothing to be done. */
function taskText({ moves }) {
  const [best, second] = moves;
  if (!best || best.outcome === "loss") return null;
  if (best.outcome === "win") return `Win in ${pliesText(best.plies)}`;
  return second?.best ? "Find a move that holds the draw" : "Find the only saving move";
}

/** The task, wherever it is the solver's to do. */
function headlineOf({ steps, current }) {
  const isSolvers = current.chooser === steps[0].chooser && current.played?.best !== false;
  return isSolvers && !current.ending ? { headline: taskText(current), note: current.prompt } : {};
}

function feedbackOn(state, { steps, ply, lastPly }, revealedAt) {
  if (state === "revealed") {
    const answers = steps[revealedAt].moves.filter(({ best }) => best).map(movePhrase);
    const feedback = `The answer is ${answers.join(" or ")}. Step forward to see why.`;
    return ply === revealedAt ? { feedback } : {};
  }
  const { played, plies, ending } = steps.at(-1);
  if (!played || ply < lastPly) return {};
  if (state === "failed") {
    const fault = played.outcome === "win" ? "Too slow" : "Not that one";
    const feedback = `✗ ${fault}: ${movePhrase(played)} is a ${valueText(played)}.`;
    return { feedback, tone: "wrong" };
  }
  const right = (words) => ({ feedback: `✓ ${words}.`, tone: "right" });
  if (state === "waiting") return right("Right");
  if (state === "open") return right(`Right. Now win in ${pliesText(plies)}`);
  if (played.outcome === "draw") return right(`Solved: ${movePhrase(played)} holds the draw`);
  return right(`Solved. ${ending.sentence}`);
}
