// The rules in the server's words, with a picture of each winning shape.

import { html, mount, svg } from "../dom.js";

const CELL_PIXELS = 13;

export function addRules(panel, game) {
  const { sentences, figures } = mount(panel, "rules");
  sentences.append(...game.rules.map((sentence) => html("li", {}, sentence)));
  figures.append(...game.figures.map(picture));
}

function picture(cells) {
  const [columns, rows] = [0, 1].map((axis) => Math.max(...cells.map((cell) => cell[axis])) + 1);
  const squares = Array.from({ length: columns * rows }, (_, n) =>
    svg("rect", { x: n % columns, y: Math.floor(n / columns), width: 1, height: 1 }),
  );
  const marks = cells.map(([x, y, filled]) =>
    svg("circle", { class: filled ? "filled" : "gap", cx: x + 0.5, cy: y + 0.5, r: 0.32 }),
  );
  const named = cells.filter((cell) => cell[2]).map(([x, y]) => `column ${x + 1} row ${y + 1}`);
  const attributes = {
    viewBox: `0 0 ${columns} ${rows}`,
    width: columns * CELL_PIXELS,
    role: "img",
    "aria-label": `A winning shape: ${named.join(", ")}`,
  };
  return svg("svg", attributes, ...squares, ...marks);
}
