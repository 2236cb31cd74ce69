// The board: it draws a step as the server describes it, and offers only that step's moves.

import { svg } from "../dom.js";
import { valueText } from "../words.js";
import { Geometry } from "./geometry.js";
import { drawGround } from "./ground.js";
import { listenToKeys, listenToPointer } from "./input.js";
import { choiceMarks, pointer, traces } from "./marks.js";
import { animateMove, piece } from "./pieces.js";

const BARE_STEP = { moves: [], shape: [], played: null };

export class Board {
  #game;
  #squares;
  #layers;
  #pieces = [];
  #step;
  #options;
  #onRemoval;
  #selected = null;
  #suggested = null;
  #removals = []; // once a mill is closed: the moves that differ only in the man that they take

  /** `onRemoval` is told whenever the user starts or stops choosing a man to take. */
  constructor(element, game, onRemoval) {
    this.#game = game;
    this.#onRemoval = onRemoval;
    this.geometry = new Geometry(game);
    this.#squares = drawGround(element, game, this.geometry);
    const layer = (name) => [name, svg("g", { class: `layer ${name}`, "aria-hidden": true })];
    this.#layers = Object.fromEntries(["under", "pieces", "pointers", "over"].map(layer));
    element.append(...Object.values(this.#layers));
    listenToPointer(element, this);
    listenToKeys(this.#squares, this);
    this.showCells(game.squares.map(() => null));
  }

  show(step, options) {
    const isSame = step.position === this.#step?.position && options.onMove;
    const { origin, target } = (isSame && this.#removals[0]) || {};
    if (!isSame) this.#selected = null;
    this.#step = step;
    this.#options = options;
    this.#setRemovals(this.#movesBetween(origin, target));
    this.suggest(null);
    if (options.animate) animateMove(step, this.#pieces, this.geometry, this.#game.flips);
  }

  /** Pieces that need not make a position. `onSquare` is told of each square that is picked. */
  showCells(cells, onSquare = null) {
    this.show({ ...BARE_STEP, cells }, { onSquare });
  }

  /** Points out a move whenever no other is pointed out, until another step is shown. */
  suggest(move) {
    this.#suggested = move;
    this.pointOut(null);
  }

  pointOut(move) {
    move ??= this.#suggested;
    this.#layers.pointers.replaceChildren(...(move ? [pointer(move, this.geometry)] : []));
  }

  canLift(square) {
    if (square === null || this.#removals.length) return false;
    return this.#playable.some((move) => move.origin === square);
  }

  /** It also takes back a move that is waiting for its removal. */
  select(square) {
    this.#selected = square;
    if (this.#removals.length) this.#setRemovals([]);
    else this.#drawMarks();
  }

  // Each of the ways to make a move returns the promise of the view's `onMove`, if it makes one.

  /** `badge` is the text of the move whose badge was pressed, if one was. */
  pick(square, badge) {
    const named = this.#playable.find((move) => move.text === badge);
    if (named) return this.#begin(this.#movesBetween(named.origin, named.target));
    this.#options.onSquare?.(square);
    if (this.#removals.length) return this.#remove(square);
    const moves = this.#movesBetween(this.#selected, square);
    if (!moves.length) this.select(square !== this.#selected && this.canLift(square) ? square : null);
    return this.#begin(moves);
  }

  playNamed(text) {
    return this.#play(this.#playable.find((move) => move.text === text));
  }

  drag(square, { x, y }) {
    if (this.#selected !== square) this.select(square);
    this.#raise(square);
    this.#pieces[square].style.translate = `${x}px ${y}px`;
  }

  drop(origin, target) {
    this.#drawPieces();
    return this.#begin(this.#movesBetween(origin, target));
  }

  get #playable() {
    return this.#options.onMove ? this.#step.moves : [];
  }

  /** Who is on each square, with a move that is waiting for its removal already made. */
  get #cells() {
    const { cells, turn } = this.#step;
    if (!this.#removals.length) return cells;
    const [{ origin, target }] = this.#removals;
    return cells.map((side, square) => (square === target ? turn : square === origin ? null : side));
  }

  #movesBetween(origin, target) {
    return this.#playable.filter((move) => move.origin === origin && move.target === target);
  }

  #begin(moves) {
    if (!moves.length || moves[0].captured === null) return this.#play(moves[0]);
    this.#selected = null;
    this.#setRemovals(moves);
  }

  /** A slip onto a man changes nothing, and an empty point takes the move back. */
  #remove(square) {
    if (this.#cells[square] === null) this.select(null);
    return this.#play(this.#removals.find((move) => move.captured === square));
  }

  #setRemovals(moves) {
    this.#removals = moves;
    this.#drawPieces();
    this.#drawMarks();
    this.#onRemoval(moves.length > 0);
  }

  #play(move) {
    if (!move) return;
    this.pointOut(move); // until the server has answered
    return this.#options.onMove(move);
  }

  #drawPieces() {
    const { played } = this.#step;
    this.#pieces = this.#cells.map((side) => (side === null ? null : piece(side)));
    const placed = (element, square) =>
      element ? svg("g", { transform: this.geometry.at(square) }, element) : [];
    this.#layers.pieces.replaceChildren(...this.#pieces.flatMap(placed));
    if (played) this.#raise(played.target);
  }

  #raise(square) {
    this.#layers.pieces.append(this.#pieces[square].parentNode);
  }

  #drawMarks() {
    const { geometry } = this;
    const { values } = this.#options;
    const { flips } = this.#game;
    const [step, removals] = [this.#step, this.#removals];
    const lifted = step.moves.filter(({ origin }) => origin !== null && origin === this.#selected);
    const marks = [
      removals.length ? {} : traces(step, geometry, { flips, lifted }),
      choiceMarks(step, geometry, { values, lifted, removals }),
    ];
    for (const layer of ["under", "over"]) {
      this.#layers[layer].replaceChildren(...marks.flatMap((each) => each[layer] ?? []));
    }
    this.#squares.forEach((element, square) => this.#describeSquare(element, square));
  }

  #describeSquare(element, square) {
    const latest = this.#removals[0] ?? this.#step.played;
    const [move] = this.#removals.length
      ? this.#removals.filter(({ captured }) => captured === square)
      : this.#movesBetween(this.#selected, square);
    const words = [this.#game.squares[square], this.#game.players[this.#cells[square]] ?? "empty"];
    if (move && move.captured !== null) {
      words.push(this.#removals.length ? "can be taken" : "closes a mill");
    }
    if (move) words.push(this.#options.values ? valueText(move) : "legal move");
    element.setAttribute("aria-label", words.join(", "));
    element.setAttribute("aria-pressed", square === this.#selected);
    element.classList.toggle("recent", square === latest?.origin || square === latest?.target);
    element.classList.toggle(
      "live",
      Boolean(move || this.canLift(square) || this.#options.onSquare),
    );
  }
}
