// The value of a game after each ply. The nearer a win, the further it lies from the draw line.

import { svg } from "../dom.js";

const [WIDTH, HEIGHT] = [420, 174];
const [LEFT, RIGHT, MIDDLE, REACH] = [12, 408, 76, 56];
// Even the longest win stays this share of the way from a draw.
const LEAST_SHARE = 0.3;
const MARK_RADIUS = 7.5;

/** `deciding` is the ply of the move that decided the game, if one did. */
export function drawPlot(element, game, stage, deciding) {
  const { line } = stage;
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

  const mistakes = [...steps.keys()].filter((ply) => steps[ply].played?.mistake);
  const isCrowded = mistakes.some((ply, n) => x(ply) - x(mistakes[n - 1]) < 2 * MARK_RADIUS);

  /** Where marks would touch, they become ticks along the foot, but for the deciding move's. */
  function mistakeMark(ply) {
    if (isCrowded && ply !== deciding) {
      return svg("path", { class: "mistake-tick", d: `M${x(ply)} ${2 * MIDDLE}v5` });
    }
    const attributes = { class: "mistake-mark", transform: `translate(${x(ply)} ${y(ply)})` };
    return svg("g", attributes, svg("circle", { r: MARK_RADIUS }), svg("text", {}, "?"));
  }

  // A table of a part of the game has no values for the first plies.
  const solved = [...steps.keys()].filter((ply) => steps[ply].solved);
  const points = solved.map((ply) => `${x(ply)},${y(ply)}`).join(" ");
  const label = (text, across, down, anchor = "start") =>
    svg("text", { class: "label", x: across, y: down, "text-anchor": anchor }, text);
  element.setAttribute("viewBox", `0 0 ${WIDTH} ${HEIGHT}`);
  element.replaceChildren(
    svg("rect", { class: "ground", width: WIDTH, height: 2 * MIDDLE, rx: 8 }),
    svg("polygon", {
      class: "area",
      points: `${x(solved[0])},${MIDDLE} ${points} ${x(lastPly)},${MIDDLE}`,
    }),
    svg("path", { class: "axis", d: `M0 ${MIDDLE}H${WIDTH}` }),
    svg("path", { class: "cursor", d: `M${x(line.ply)} 0V${2 * MIDDLE}` }),
    svg("polyline", { class: "curve", points }),
    label(`${game.players[0]} wins`, LEFT + 5, 14),
    label("Draw", LEFT + 5, MIDDLE - 6),
    label(`${game.players[1]} wins`, LEFT + 5, 2 * MIDDLE - 6),
    label("start", LEFT, HEIGHT - 3),
    label(`ply ${lastPly}`, RIGHT, HEIGHT - 3, "end"),
    ...mistakes.map(mistakeMark),
  );
  element.onclick = ({ clientX }) => {
    const { left, width } = element.getBoundingClientRect();
    stage.visit(Math.round((((clientX - left) / width) * WIDTH - LEFT) / spacing));
  };
}
