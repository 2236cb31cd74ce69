// The review of a game: its plot, and each move that changed the outcome.

import { addressOf } from "../address.js";
import { html, mount, refill } from "../dom.js";
import { capitalised, movePhrase, valueText } from "../words.js";
import { drawPlot } from "./plot.js";

/** Returns a function that shows the server's report on the line, or hides it if given none. */
export function addAnalysis(panel, game, stage) {
  const { line } = stage;
  const parts = mount(panel, "analysis");
  let shown = null;

  function mistakeItem({ played }, ply) {
    if (played?.doubt) return doubtItem(played, ply);
    if (!played?.mistake) return [];
    const [best] = line.steps[ply - 1].moves;
    const button = html(
      "button",
      { onclick: () => stage.visit(ply - 1, played) },
      html("b", {}, `${ply}. ${game.players[played.side]}: ${played.text}?`),
      ` ${capitalised(valueText(played))}; ${movePhrase(best)} was a ${valueText(best)}.`,
      ply === shown.deciding ? " This decided the game." : "",
    );
    return html("li", {}, button);
  }

  function doubtItem(played, ply) {
    const label = html("span", {}, `${ply}. ${game.players[played.side]}: ${played.text}?! `);
    const onclick = () => stage.visit(ply - 1, played);
    return html("li", {}, html("button", { onclick }, label, played.doubt));
  }

  return (report) => {
    const isNew = report !== shown;
    shown = report;
    parts.root.hidden = !report;
    if (!report) return;
    const hasValues = line.steps.some(({ solved, moves }) => solved && moves.length);
    parts.plot.toggleAttribute("hidden", !hasValues);
    if (hasValues) drawPlot(parts.plot, game, stage, report.deciding);
    parts.explore.href = addressOf({ game: game.name, position: line.current.position });
    const past = line.steps.slice(0, line.ply + 1).map(({ position }) => position);
    parts.alone.hidden = new Set(past).size === past.length;
    if (!isNew) return;
    parts.summary.textContent = `${capitalised(report.result ?? "unfinished")}. ${report.summary}`;
    refill(parts.mistakes, line.steps.flatMap(mistakeItem));
  };
}
