// The empty board: cells, or points that are joined by lines.

import { svg } from "../dom.js";
import { CELL } from "./geometry.js";

const MARGIN = 6;
const LABELLED_MARGIN = 18;

/** Returns the element of each square. */
export function drawGround(element, game, geometry) {
  const hasLines = game.lines.length > 0;
  const margin = hasLines ? LABELLED_MARGIN * geometry.zoom : MARGIN;
  const [width, height] = [game.width, game.height].map((cells) => cells * CELL + 2 * margin);
  const squares = game.squares.map((name, square) => {
    const transform = geometry.at(square);
    const attributes = { class: "square", role: "button", "data-square": name, transform };
    return svg("g", attributes, ...(hasLines ? point() : cell(name)));
  });
  element.classList.toggle("of-lines", hasLines);
  element.setAttribute("viewBox", `${-margin} ${-margin} ${width} ${height}`);
  element.append(
    svg("rect", { class: "frame", x: -margin, y: -margin, width, height, rx: 14 }),
    ...(hasLines ? [lines(game, geometry), labels(game, geometry, margin)] : []),
    ...squares,
  );
  return squares;
}

function cell(name) {
  return [
    svg("rect", { x: -48, y: -48, width: 96, height: 96, rx: 8 }),
    svg("text", { x: -42, y: -33 }, name),
  ];
}

function point() {
  return [svg("rect", { x: -45, y: -45, width: 90, height: 90, rx: 45 }), svg("circle", { r: 8 })];
}

export function lines(game, geometry) {
  const ends = (pair) => pair.map((square) => geometry.centre(square));
  const d = game.lines.map(ends).map(([from, to]) => `M${from.x} ${from.y}L${to.x} ${to.y}`);
  return svg("path", { class: "lines", d: d.join("") });
}

/** A point's name is its column's letter and its row's number, which go along the edges. */
function labels(game, geometry, margin) {
  const places = new Map();
  game.squares.forEach((name, square) => {
    const { x, y } = geometry.centre(square);
    places.set(name[0], { x, y: game.height * CELL + margin / 4 });
    places.set(name.slice(1), { x: -margin / 4, y });
  });
  const attributes = { class: "labels", "font-size": 14 * geometry.zoom, "aria-hidden": true };
  return svg("g", attributes, ...[...places].map(([text, place]) => svg("text", place, text)));
}
