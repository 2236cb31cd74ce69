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
  #onDuty;
  #selected = null;
  #suggested = null;
  #removals = []; // once a mill is closed: the moves that differ only in the men that they take
  #firstTaken = null; // where a double mill takes two men, the one that has been picked

  /** `onDuty` is told what the user must do next, if that is to pass or to pick a man to take. */
  constructor(element, game, onDuty) {
    this.#game = game;
    this.#onDuty = onDuty;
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
    const { origin, target } = this.#removals[0] ?? {};
    if (!isSame) this.#selected = null;
    this.#step = step;
    this.#options = options;
    const waiting = isSame && this.#removals.length > 0;
    this.#setRemovals(waiting ? this.#movesBetween(origin, target) : [], this.#firstTaken);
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
    const isOnBoard = move && move.target !== null;
    this.#layers.pointers.replaceChildren(...(isOnBoard ? [pointer(move, this.geometry)] : []));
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
    const left = [origin, this.#firstTaken];
    return cells.map((side, square) => (square === target ? turn : left.includes(square) ? null : side));
  }

  #movesBetween(origin, target) {
    const isBetween = (move) => move.origin === origin && move.target === target;
    return target === null ? [] : this.#playable.filter(isBetween);
  }

  #begin(moves) {
    if (!moves.length || !moves[0].taken.length) return this.#play(moves[0]);
    this.#selected = null;
    this.#setRemovals(moves);
  }

  /** A slip onto a man changes nothing, and an empty point takes the move back. */
  #remove(square) {
    if (this.#cells[square] === null) this.select(null);
    const moves = this.#removals.filter((move) => this.#victimsOf(move).includes(square));
    if (moves.length && this.#victimsOf(moves[0]).length > 1) this.#setRemovals(moves, square);
    else return this.#play(moves[0]);
  }

  /** The men that the move takes, and that the user has yet to pick. */
  #victimsOf({ taken }) {
    return taken.filter((square) => square !== this.#firstTaken);
  }

  /** For each man that can be picked, the best of the moves that take it. */
  get #victims() {
    const victimsOf = (move) => this.#victimsOf(move);
    const bestFor = (man) => this.#removals.find((move) => victimsOf(move).includes(man));
    return new Map(this.#removals.flatMap(victimsOf).map((man) => [man, bestFor(man)]));
  }

  #setRemovals(moves, firstTaken = null) {
    this.#firstTaken = moves.length ? firstTaken : null;
    this.#removals = moves.filter(({ taken }) => firstTaken === null || taken.includes(firstTaken));
    this.#drawPieces();
    this.#drawMarks();
    this.#onDuty(this.#duty);
  }

  get #duty() {
    if (this.#playable[0]?.target === null) return "pass";
    if (!this.#removals.length) return null;
    if (this.#firstTaken !== null) return "second";
    return this.#removals[0].taken.length > 1 ? "first" : "one";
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
    if (played && played.target !== null) this.#raise(played.target);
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
      choiceMarks(step, geometry, { values, lifted, victims: this.#victims }),
    ];
    for (const layer of ["under", "over"]) {
      this.#layers[layer].replaceChildren(...marks.flatMap((each) => each[layer] ?? []));
    }
    this.#squares.forEach((element, square) => this.#describeSquare(element, square));
  }

  #describeSquare(element, square) {
    const latest = this.#removals[0] ?? this.#step.played;
    const move = this.#removals.length
      ? this.#victims.get(square)
      : this.#movesBetween(this.#selected, square)[0];
    const words = [this.#game.squares[square], this.#game.players[this.#cells[square]] ?? "empty"];
    if (move?.taken.length) {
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
