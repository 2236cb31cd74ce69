// What is drawn over the squares: the value of each move, arrows, flips and the winning shape.

import { svg } from "../dom.js";
import { valueCode } from "../words.js";
import { CELL, towards, translation } from "./geometry.js";

const BADGE_HEIGHT = 23;

/**
 * A move's value. Unless it has its square to itself, it sits on the side from which the piece
 * comes, so that several moves to one square do not overlap.
 */
export function badge(move, geometry, alone) {
  const code = valueCode(move);
  const width = Math.max(BADGE_HEIGHT + 3, 11 + 10 * code.length);
  const place = alone ? geometry.centre(move.target) : doorway(move, geometry);
  const box = { x: -width / 2, y: -BADGE_HEIGHT / 2, width, height: BADGE_HEIGHT };
  return svg(
    "g",
    {
      class: `badge ${move.outcome} ${move.best ? "best" : ""}`,
      transform: `${translation(place)} scale(${alone ? 1.3 : 1})`,
      "data-move": move.text,
    },
    svg("rect", { ...box, rx: BADGE_HEIGHT / 2 }),
    svg("text", {}, code),
  );
}

function doorway({ origin, target }, geometry) {
  const [from, to] = [geometry.centre(origin), geometry.centre(target)];
  return towards(to, from, CELL * (from.x === to.x || from.y === to.y ? 0.44 : 0.34));
}

/** Ties a move's badge to its piece. A jump's arches over the piece that it flips. */
export function stem(move, geometry) {
  const d = route(geometry.centre(move.origin), doorway(move, geometry), move.jumped !== null);
  return svg("path", { class: `stem ${move.outcome}`, d });
}

export function dot(move, geometry) {
  return svg("circle", {
    class: "dot",
    r: 11,
    transform: translation(geometry.centre(move.target)),
  });
}

/** Points out one move. */
export function pointer({ origin, target, jumped }, geometry) {
  const to = geometry.centre(target);
  const marks = [svg("circle", { r: 36, transform: translation(to) })];
  if (origin !== null) {
    const from = geometry.centre(origin);
    marks.push(svg("circle", { r: 38, transform: translation(from) }));
    marks.push(
      svg("path", { d: route(towards(from, to, 38), towards(to, from, 36), jumped !== null) }),
    );
  }
  return svg("g", { class: "pointer" }, ...marks);
}

function route(from, to, arched) {
  const bend = arched ? 0.6 : 0;
  const x = (from.x + to.x) / 2 + (to.y - from.y) * bend;
  const y = (from.y + to.y) / 2 - (to.x - from.x) * bend;
  return `M${from.x} ${from.y}Q${x} ${y} ${to.x} ${to.y}`;
}

/** The path of a jump that has been made. */
export function trail({ origin, target }, geometry) {
  const d = route(geometry.centre(origin), geometry.centre(target), true);
  return svg("path", { class: "trail", d });
}

/** A turning arrow, for a piece that has been flipped or is about to be. */
export function flipSign(square, geometry) {
  const { x, y } = geometry.centre(square);
  return svg(
    "g",
    { class: "flip-sign", transform: translation({ x: x + 25, y: y + 25 }) },
    svg("circle", { r: 13 }),
    svg("path", { d: "M6 3A6.7 6.7 0 1 1 5-4.5M6-9v5.5H.5" }),
  );
}

/** A band through the winning pieces, a halo on each, and the squares that had to be empty. */
export function winningShape({ shape, gaps }, geometry) {
  const points = shape.map((square) => geometry.centre(square));
  const mean = (axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length;
  const bearing = ({ x, y }) => Math.atan2(y - mean("y"), x - mean("x"));
  points.sort((one, other) => bearing(one) - bearing(other));
  const circle = (kind, r, point) =>
    svg("circle", { class: kind, r, transform: translation(point) });
  return svg(
    "g",
    { class: "winning-shape" },
    svg("polygon", { points: points.map(({ x, y }) => `${x},${y}`).join(" ") }),
    ...points.map((point) => circle("halo", 42, point)),
    ...gaps.map((square) => circle("gap", 24, geometry.centre(square))),
  );
}
