// Free play for both sides, with every value on show.

import { addressOf, writeAddress } from "../address.js";
import { enable, mount, onPress, showAlert } from "../dom.js";
import { memoryOf } from "../memory.js";
import { addHistory } from "../panels/history.js";
import { addMoveList } from "../panels/move-list.js";

const MILLISECONDS_A_PLY = 850;

export async function explore({ game, stage, panel, server, position }) {
  const { line } = stage;
  const parts = mount(panel, "explore");
  const showMoves = addMoveList(panel, game, stage);
  const memory = memoryOf(game, "explore");
  addHistory(panel, line);
  let playingOut = false;

  function show({ advanced }) {
    const here = { game: game.name, position: line.current.position };
    const options = { values: true, onMove: makeMove, advanced };
    stage.show(options);
    showMoves(options);
    parts.position.value = here.position;
    parts.edit.href = addressOf({ ...here, view: "edit" });
    parts.play.href = addressOf({ ...here, view: "play" });
    enable(parts.bestLine, !line.current.ending);
    writeAddress(here);
    memory.keep({
      positions: line.steps.map((step) => step.position),
      moves: line.moves,
      ply: line.ply,
    });
  }

  function setPlayingOut(playing) {
    server.interrupt();
    playingOut = playing;
    parts.bestLine.textContent = playing ? "Stop" : "Play best line";
  }

  /** A step of the user's own, which the browser's Back button undoes. */
  function visit(steps, ply) {
    showAlert("");
    writeAddress({ game: game.name, position: steps[ply].position }, true);
    line.load(steps, ply);
  }

  async function makeMove({ text }) {
    setPlayingOut(false);
    if (line.moves[line.ply] === text) return visit(line.steps, line.ply + 1);
    const { steps } = await server.ask("line", { start: line.current.position, moves: [text] });
    visit(line.continuedBy(steps), line.ply + 1);
  }

  async function playOut() {
    setPlayingOut(true);
    const { steps } = await server.ask("best-line", { start: line.current.position });
    visit(line.continuedBy(steps), line.ply + 1);
    while (line.ply < line.lastPly) {
      await server.pause(MILLISECONDS_A_PLY);
      line.load(line.steps, line.ply + 1);
    }
    setPlayingOut(false);
  }

  async function startAt(text) {
    setPlayingOut(false);
    visit((await server.ask("setup", { text, turn: line.current.turn })).steps, 0);
  }

  const { steps, ply } = await resume(server, memory.recall(), position, game.start);
  line.onChange(show);
  line.addEventListener("seek", () => setPlayingOut(false));
  onPress(parts.bestLine, () => (playingOut ? setPlayingOut(false) : playOut()));
  onPress(parts.reset, () => startAt(game.start));
  parts.position.addEventListener("focus", () => setPlayingOut(false));
  parts.form.addEventListener("submit", (event) => {
    event.preventDefault();
    startAt(parts.position.value);
  });
  line.load(steps, ply);
}

/** The line from before, if the position is on it or none is asked for; otherwise a new one. */
async function resume(server, kept, position, start) {
  if (kept) {
    const { positions, moves } = kept;
    const ply =
      !position || positions[kept.ply] === position ? kept.ply : positions.indexOf(position);
    const report = ply >= 0 && (await server.tryAsking("line", { start: positions[0], moves }));
    if (report) return { steps: report.steps, ply };
  }
  const { steps } = await server.ask("line", { start: position ?? start, moves: [] });
  return { steps, ply: 0 };
}
