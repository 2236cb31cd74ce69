// What every view has: the board, the words above and below it, and stepping through a line.

import { Board } from "./board/board.js";
import { pieceIcon } from "./board/pieces.js";
import { enable, mount, onPress } from "./dom.js";
import { Line } from "./line.js";
import { wordsFor } from "./words.js";

const KEYS = { "[": "back", "]": "forward" };
const KEYS_OFF_BOARD = { ArrowLeft: "back", ArrowRight: "forward", Home: "first", End: "last" };

export class Stage {
  line = new Line();
  #game;
  #parts;

  constructor(parent, game, signal) {
    this.#game = game;
    this.#parts = mount(parent, "stage");
    this.#parts.stepper.hidden = true;
    this.board = new Board(this.#parts.board, game);
    for (const name of Object.keys(this.#destinations())) {
      onPress(this.#parts[name], () => this.line.seek(this.#destinations()[name]));
    }
    addEventListener("keydown", (event) => this.#onKey(event), { signal });
  }

  /**
   * Shows the line's current step. The user can move if there is an `onMove`. `values` reveals
   * the table's verdicts, `advanced` animates the last move, and `words` replace the usual ones.
   */
  show({ values, onMove, advanced, words }) {
    const step = this.line.current;
    this.say({ ...wordsFor(this.#game, step, values), ...words });
    this.board.show(step, { values, onMove, animate: advanced });
    this.#parts.stepper.hidden = false;
    for (const [name, ply] of Object.entries(this.#destinations())) {
      enable(this.#parts[name], ply !== this.line.ply);
    }
  }

  say({ headline, note = "", side = null, story = "" }) {
    this.#parts.headline.replaceChildren(side === null ? "" : pieceIcon(side), headline);
    this.#parts.verdict.textContent = note;
    this.#parts.story.textContent = story;
  }

  focus() {
    this.#parts.root.focus({ preventScroll: true });
  }

  #destinations() {
    const { ply, lastPly } = this.line;
    const [back, forward] = [Math.max(ply - 1, 0), Math.min(ply + 1, lastPly)];
    return { first: 0, back, forward, last: lastPly };
  }

  #onKey(event) {
    const typing = event.target.closest("input:not([type=checkbox]), textarea, select");
    if (typing || event.altKey || event.ctrlKey || event.metaKey) return;
    const name = KEYS[event.key] ?? (!event.defaultPrevented && KEYS_OFF_BOARD[event.key]);
    if (!name || this.#parts.stepper.hidden) return;
    event.preventDefault();
    this.line.seek(this.#destinations()[name]);
  }
}
