// The value of a game after each ply. The nearer a win, the further it lies from the draw line.

import { svg } from "../dom.js";

const [WIDTH, HEIGHT] = [420, 170];
const [LEFT, RIGHT, MIDDLE, REACH] = [12, 408, 76, 56];
// Even the longest win stays this share of the way from a draw.
const LEAST_SHARE = 0.3;

export function drawPlot(element, game, line) {
  const { steps, lastPly } = line;
  const longest = Math.max(10, ...steps.map(({ plies }) => plies ?? 0));
  const spacing = (RIGHT - LEFT) / Math.max(lastPly, 1);
  const x = (ply) => LEFT + ply * spacing;

  function y(ply) {
    const { winner, plies } = steps[ply];
    if (winner === null) return MIDDLE;
    const share = 1 - (1 - LEAST_SHARE) * Math.sqrt(plies / longest);
    return MIDDLE + (winner === 0 ? -1 : 1) * share * REACH;
  }

  function mistakeMark({ played }, ply) {
    if (!played?.mistake) return [];
    const attributes = { class: "mistake-mark", transform: `translate(${x(ply)} ${y(ply)})` };
    return svg("g", attributes, svg("circle", { r: 7.5 }), svg("text", {}, "?"));
  }

  const points = steps.map((_, ply) => `${x(ply)},${y(ply)}`).join(" ");
  const label = (text, across, down, anchor = "start") =>
    svg("text", { class: "label", x: across, y: down, "text-anchor": anchor }, text);
  element.setAttribute("viewBox", `0 0 ${WIDTH} ${HEIGHT}`);
  element.replaceChildren(
    svg("rect", { class: "ground", width: WIDTH, height: 2 * MIDDLE, rx: 8 }),
    svg("polygon", {
      class: "area",
      points: `${x(0)},${MIDDLE} ${points} ${x(lastPly)},${MIDDLE}`,
    }),
    svg("path", { class: "axis", d: `M0 ${MIDDLE}H${WIDTH}` }),
    svg("path", { class: "cursor", d: `M${x(line.ply)} 0V${2 * MIDDLE}` }),
    svg("polyline", { class: "curve", points }),
    label(`${game.players[0]} wins`, LEFT + 5, 14),
    label("Draw", LEFT + 5, MIDDLE - 6),
    label(`${game.players[1]} wins`, LEFT + 5, 2 * MIDDLE - 6),
    label("start", LEFT, HEIGHT - 3),
    label(`ply ${lastPly}`, RIGHT, HEIGHT - 3, "end"),
    ...steps.flatMap(mistakeMark),
  );
  element.onclick = ({ clientX }) => {
    const { left, width } = element.getBoundingClientRect();
    line.seek(Math.round((((clientX - left) / width) * WIDTH - LEFT) / spacing));
  };
}
