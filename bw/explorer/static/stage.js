// What every view has: the board, the words above and below it, and stepping through a line.

import { Board } from "./board/board.js";
import { forcesOf } from "./board/forces.js";
import { pieceIcon } from "./board/pieces.js";
import { enable, fitHeight, mount, onPress } from "./dom.js";
import { Line } from "./line.js";
import { inTurn } from "./turns.js";
import { wordsFor } from "./words.js";

const MILLISECONDS_A_PLY = 850;
const KEYS = { "[": "back", "]": "forward" };
const KEYS_OFF_BOARD = { ArrowLeft: "back", ArrowRight: "forward", Home: "first", End: "last" };
const DUTIES = {
  one: "A mill! Take a ringed man.",
  first: "Two mills! Take two ringed men.",
  second: "Now take a second man.",
  pass: "No man can move.",
};

export class Stage {
  line = new Line();
  #game;
  #parts;

  constructor(parent, game, signal) {
    this.#game = game;
    this.#parts = mount(parent, "stage");
    const { hands, stepper } = this.#parts;
    stepper.hidden = true;
    hands.hidden = !game.captures; // even with nothing to show it keeps its room
    this.board = new Board(this.#parts.board, game, (duty) => this.#showDuty(duty));
    onPress(this.#parts.pass, () => this.board.playNamed("pass"));
    onPress(this.#parts.cancel, () => this.board.select(null));
    for (const name of Object.keys(this.#destinations())) {
      onPress(this.#parts[name], () => this.line.seek(this.#destinations()[name]));
    }
    addEventListener("keydown", (event) => this.#onKey(event), { signal });
    const refit = () => parent.querySelectorAll("textarea.fitted").forEach(fitHeight);
    addEventListener("resize", refit, { signal });
  }

  /**
   * Shows the line's current step. The user can move if there is an `onMove`. `values` reveals
   * the table's verdicts, `advanced` animates the last move, and `words` replace the usual ones.
   */
  show({ values, onMove, advanced, words }) {
    const step = this.line.current;
    this.say({ ...wordsFor(this.#game, step, values), ...words });
    this.board.show(step, { values: values && step.solved, onMove, animate: advanced });
    this.showHands(step);
    this.#parts.stepper.hidden = false;
    for (const [name, ply] of Object.entries(this.#destinations())) {
      enable(this.#parts[name], ply !== this.line.ply);
    }
  }

  showHands(step) {
    if (this.#game.captures) this.#parts.hands.replaceChildren(...forcesOf(this.#game, step));
  }

  /** An empty board, under these words. */
  clear(words) {
    this.say(words);
    this.board.showCells(this.#game.squares.map(() => null));
    this.#parts.stepper.hidden = true;
    this.#parts.hands.replaceChildren();
  }

  say({ headline, note = "", side = null, story = "", feedback = "", tone }) {
    this.#parts.headline.replaceChildren(side === null ? "" : pieceIcon(side), headline);
    this.#parts.verdict.textContent = note;
    this.#parts.story.textContent = story;
    this.tell(feedback, tone);
  }

  /** Words to the user, below the board. Its `tone` is "right", "wrong" or none. */
  tell(feedback, tone = "") {
    this.#parts.feedback.textContent = feedback;
    this.#parts.feedback.className = `feedback ${tone}`;
  }

  /** Plays the rest of the line, unless the conversation is interrupted. */
  async playForward(server) {
    const { line } = this;
    this.reveal();
    while (line.ply < line.lastPly) {
      await server.pause(MILLISECONDS_A_PLY);
      line.load(line.steps, line.ply + 1);
    }
  }

  /** Goes to a ply that was picked in a card, which on a phone may be far from the board. */
  visit(ply, move = null) {
    inTurn(() => {
      this.line.seek(ply);
      this.board.pointOut(move);
      this.reveal();
    });
  }

  reveal() {
    this.#parts.root.scrollIntoView({ block: "nearest" });
  }

  focus() {
    this.#parts.root.focus({ preventScroll: true });
  }

  #showDuty(duty) {
    const { removal, duty: words, cancel, pass } = this.#parts;
    removal.hidden = !duty;
    words.textContent = DUTIES[duty] ?? "";
    [cancel.hidden, pass.hidden] = [duty === "pass", duty !== "pass"];
  }

  #destinations() {
    const { ply, lastPly } = this.line;
    const [back, forward] = [Math.max(ply - 1, 0), Math.min(ply + 1, lastPly)];
    return { first: 0, back, forward, last: lastPly };
  }

  #onKey(event) {
    const typing = event.target.closest("input:not([type=checkbox]), textarea, select");
    if (typing || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Escape") inTurn(() => this.board.select(null));
    const name = KEYS[event.key] ?? (!event.defaultPrevented && KEYS_OFF_BOARD[event.key]);
    if (!name || this.#parts.stepper.hidden) return;
    event.preventDefault();
    inTurn(() => this.line.seek(this.#destinations()[name]));
  }
}
