// What is drawn over the squares: the value of each move, arrows, flips, captures and the winning shape.

import { svg } from "../dom.js";
import { valueCode } from "../words.js";
import { CELL, towards, translation } from "./geometry.js";

const BADGE_HEIGHT = 23;

/** What the last move left, and what a `lifted` piece would flip: `under` and `over` the pieces. */
export function traces(step, geometry, { flips, lifted }) {
  const { played } = step;
  const [under, over] = [[], []];
  if (played && played.jumped !== null) under.push(trail(played, geometry));
  if (played) {
    under.push(...played.mills.map((shape) => winningShape({ shape, gaps: [] }, geometry, "mill")));
    under.push(...played.taken.map((square) => cross(square, geometry, "taken")));
  }
  if (step.shape.length) under.push(winningShape(step, geometry, "winning-shape"));
  for (const move of flips ? (lifted.length ? lifted : [played]) : []) {
    if (move && move.jumped !== null) over.push(flipSign(move.jumped, geometry));
  }
  return { under, over };
}

/**
 * What can be chosen next, `under` and `over` the pieces. The moves come best first. `victims` has
 * the best move for each man that can be taken, once a mill is closed.
 */
export function choiceMarks({ moves, roams }, geometry, { values, lifted, victims }) {
  const large = 1.3 * geometry.zoom;
  if (victims.size) {
    const ring = ([square]) => circle(square, geometry, 41, "takeable");
    const badges = values ? [...victims].map(([square, move]) => tag(move, square, geometry)) : [];
    return { over: [...[...victims].map(ring), ...badges] };
  }
  const onBoard = (lifted.length ? lifted : moves).filter(({ target }) => target !== null);
  const shown = firstOfEach(onBoard, (move) => [move.origin, move.target]);
  const playable = (move, place, scale) => {
    const element = badge(move, place, scale, move.taken.length ? "×" : "");
    element.dataset.move = move.text;
    return element;
  };
  const dot = ({ target }) => circle(target, geometry, 11 * geometry.zoom + 2, "dot");
  if (!values) return { over: lifted.length ? shown.map(dot) : [] };
  const onTarget = (move) => playable(move, geometry.centre(move.target), large);
  const isDrop = ({ origin }) => origin === null;
  if (lifted.length || shown.every(isDrop)) return { over: shown.map(onTarget) };
  // Long moves, or steps among drops, would pile their badges up. So until one is lifted, each
  // piece shows its best.
  if (roams) {
    const best = firstOfEach(shown.filter((move) => !isDrop(move)), (move) => move.origin);
    const tags = best.map((move) => tag(move, move.origin, geometry));
    return { over: [...shown.filter(isDrop).map(onTarget), ...tags] };
  }
  return {
    under: shown.map((move) => stem(move, geometry)),
    over: shown.map((move) => playable(move, doorway(move, geometry), geometry.zoom)),
  };
}

function firstOfEach(moves, keyOf) {
  const keys = moves.map((move) => `${keyOf(move)}`);
  return moves.filter((_, index) => keys.indexOf(keys[index]) === index);
}

function badge(move, place, scale, suffix = "") {
  const code = valueCode(move) + suffix;
  const width = Math.max(BADGE_HEIGHT + 3, 11 + 10 * code.length);
  const box = { x: -width / 2, y: -BADGE_HEIGHT / 2, width, height: BADGE_HEIGHT };
  return svg(
    "g",
    {
      class: `badge ${move.outcome} ${move.best ? "best" : ""}`,
      transform: `${translation(place)} scale(${Math.min(scale, (0.96 * CELL) / width)})`,
    },
    svg("rect", { ...box, rx: BADGE_HEIGHT / 2 }),
    svg("text", {}, code),
  );
}

/** A badge for a piece. It goes at the top of the square, so that the piece can still be seen. */
function tag(move, square, geometry) {
  const { x, y } = geometry.centre(square);
  const scale = Math.max(geometry.zoom, 1.15);
  return badge(move, { x, y: y - (CELL - scale * BADGE_HEIGHT) / 2 }, scale);
}

/** On the side from which the piece comes, so that several moves to one square do not overlap. */
function doorway({ origin, target }, geometry) {
  const [from, to] = [geometry.centre(origin), geometry.centre(target)];
  const isSquareOn = from.x === to.x || from.y === to.y;
  // An enlarged badge stays further in, or it would cover the piece.
  return towards(to, from, CELL * (isSquareOn && geometry.zoom === 1 ? 0.44 : 0.34));
}

/** Ties a move's badge to its piece. A jump's arches over the piece that it passes. */
function stem(move, geometry) {
  const d = route(geometry.centre(move.origin), doorway(move, geometry), move.jumped !== null);
  return svg("path", { class: `stem ${move.outcome}`, d });
}

function circle(square, geometry, r, name = "") {
  return svg("circle", { class: name, r, transform: geometry.at(square) });
}

/** Points out one move. */
export function pointer({ origin, target, jumped, taken }, geometry) {
  const marks = [circle(target, geometry, 36)];
  if (origin !== null) {
    const [from, to] = [geometry.centre(origin), geometry.centre(target)];
    const d = route(towards(from, to, 38), towards(to, from, 36), jumped !== null);
    marks.push(circle(origin, geometry, 38), svg("path", { d }));
  }
  marks.push(...taken.map((square) => cross(square, geometry, "doomed")));
  return svg("g", { class: "pointer" }, ...marks);
}

/** On a man that has been taken, or is about to be. */
function cross(square, geometry, name) {
  const transform = geometry.at(square);
  return svg("path", { class: `cross ${name}`, d: "M-24-24 24 24M24-24-24 24", transform });
}

function route(from, to, arched) {
  const bend = arched ? 0.6 : 0;
  const x = (from.x + to.x) / 2 + (to.y - from.y) * bend;
  const y = (from.y + to.y) / 2 - (to.x - from.x) * bend;
  return `M${from.x} ${from.y}Q${x} ${y} ${to.x} ${to.y}`;
}

/** The path of a jump that has been made. */
function trail({ origin, target }, geometry) {
  const d = route(geometry.centre(origin), geometry.centre(target), true);
  return svg("path", { class: "trail", d });
}

/** A turning arrow, for a piece that has been flipped or is about to be. */
function flipSign(square, geometry) {
  const { x, y } = geometry.centre(square);
  return svg(
    "g",
    { class: "flip-sign", transform: translation({ x: x + 25, y: y + 25 }) },
    svg("circle", { r: 13 }),
    svg("path", { d: "M6 3A6.7 6.7 0 1 1 5-4.5M6-9v5.5H.5" }),
  );
}

/** A band through the pieces of a shape or mill, a halo on each, and the squares that had to be empty. */
function winningShape({ shape, gaps }, geometry, name) {
  const points = shape.map((square) => geometry.centre(square));
  const mean = (axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length;
  const bearing = ({ x, y }) => Math.atan2(y - mean("y"), x - mean("x"));
  points.sort((one, other) => bearing(one) - bearing(other));
  return svg(
    "g",
    { class: name },
    svg("polygon", { points: points.map(({ x, y }) => `${x},${y}`).join(" ") }),
    ...shape.map((square) => circle(square, geometry, 42, "halo")),
    ...gaps.map((square) => circle(square, geometry, 24, "gap")),
  );
}
