// Puzzles from the table. A puzzle is only a position: its value says what must be done.

import { addressOf, writeAddress } from "../address.js";
import { enable, mount, onPress, showAlert } from "../dom.js";
import { memoryOf } from "../memory.js";
import { pliesText, valueText } from "../words.js";

const WIN_LENGTHS = [1, 3, 5, 7, 9, 11, 15];
const SAVE = "save";
const FIRST_KIND = 3;
const REPLY_MILLISECONDS = 700;

export async function puzzles({ game, stage, panel, server, position }) {
  const { line } = stage;
  const parts = mount(panel, "puzzles");
  const memory = memoryOf(game, "puzzles");
  let state; // "open", "waiting" (for the reply), "failed", "solved" or "revealed"

  function show({ advanced }) {
    const [first] = line.steps;
    const isOpen = state === "open" && line.ply === line.lastPly;
    const values = state === "solved" || state === "revealed";
    const task = { headline: taskText(first), note: line.current.prompt };
    const words = values || line.current.ending ? {} : task;
    stage.show({ values, onMove: isOpen ? answer : null, advanced, words });
    enable(parts.retry, line.lastPly > 0 || state !== "open");
    enable(parts.reveal, !values);
    parts.explore.href = addressOf({ game: game.name, position: first.position });
  }

  function enter(newState, feedback, steps, ply) {
    state = newState;
    parts.feedback.textContent = feedback;
    parts.feedback.className = `feedback ${{ failed: "wrong", solved: "right" }[state] ?? ""}`;
    line.load(steps, ply);
  }

  async function stepsAfter(...moves) {
    const start = line.steps[0].position;
    return (await server.ask("line", { start, moves: [...line.moves, ...moves] })).steps;
  }

  async function answer(move) {
    server.interrupt();
    const steps = await stepsAfter(move.text);
    if (!move.best) {
      const fault = move.outcome === "win" ? "Too slow" : "Not that one";
      enter("failed", `✗ ${fault}: ${move.text} is a ${valueText(move)}.`, steps);
    } else if (move.outcome === "draw") {
      enter("solved", `✓ Solved: ${move.text} holds the draw.`, steps);
    } else {
      await pressOn(steps);
    }
  }

  /** After a right move towards a win, the table defends for as long as it can. */
  async function pressOn(steps) {
    const solver = steps[0].chooser;
    while (!steps.at(-1).ending && steps.at(-1).chooser !== solver) {
      enter("waiting", "✓ Right.", steps);
      await server.pause(REPLY_MILLISECONDS);
      steps = await stepsAfter(steps.at(-1).moves[0].text);
    }
    const { ending, plies } = steps.at(-1);
    if (ending) enter("solved", "✓ Solved.", steps);
    else enter("open", `✓ Right. Now win in ${pliesText(plies)}.`, steps);
  }

  async function reveal() {
    server.interrupt();
    const [first] = line.steps;
    const { steps } = await server.ask("best-line", { start: first.position });
    const answers = first.moves.filter(({ best }) => best).map(({ text }) => text);
    enter("revealed", `The answer is ${answers.join(" or ")}. Step forward to see why.`, steps, 0);
  }

  async function pose(start, push = false) {
    server.interrupt();
    const { steps } = await server.ask("line", { start, moves: [] });
    if (!taskText(steps[0])) {
      showAlert("That position is lost or over, so it makes no puzzle. Here is another.");
      return poseAnother();
    }
    writeAddress({ game: game.name, view: "puzzles", position: start }, push);
    const kind = steps[0].plies ?? SAVE;
    if (kind === SAVE || WIN_LENGTHS.includes(kind)) parts.kind.value = kind;
    memory.keep(parts.kind.value);
    enter("open", "", steps);
  }

  async function poseAnother(push = false) {
    server.interrupt();
    if (push) showAlert("");
    parts.feedback.className = "feedback";
    parts.feedback.textContent = "Searching the table…";
    const plies = parts.kind.value === SAVE ? null : Number(parts.kind.value);
    const wanted = { plies, seed: Math.floor(Math.random() * 2 ** 32) };
    const found = await server.tryAsking("puzzle", wanted, (cause) => {
      parts.feedback.textContent = `Try another kind: ${cause}.`;
    });
    if (found) await pose(found.position, push);
  }

  parts.kind.append(
    ...WIN_LENGTHS.map((plies) => new Option(`Win in ${pliesText(plies)}`, plies)),
    new Option("Find the only saving move", SAVE),
  );
  parts.kind.value = memory.recall() ?? FIRST_KIND;
  parts.kind.onchange = () => poseAnother(true);
  onPress(parts.next, () => poseAnother(true));
  onPress(parts.retry, () => pose(line.steps[0].position));
  onPress(parts.reveal, reveal);
  enable(parts.retry, false);
  enable(parts.reveal, false);
  line.onChange(show);
  stage.say({ headline: "Puzzles" });
  await (position ? pose(position) : poseAnother());
}

/** What the solver must do, or null if there is nothing to be done. */
function taskText({ moves }) {
  const [best, second] = moves;
  if (!best || best.outcome === "loss") return null;
  if (best.outcome === "win") return `Win in ${pliesText(best.plies)}`;
  return second?.best ? "Find a move that holds the draw" : "Find the only saving move";
}
