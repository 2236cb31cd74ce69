// The review of a game: its plot, and each move that changed the outcome.

import { addressOf } from "../address.js";
import { html, mount, onPress, refill } from "../dom.js";
import { capitalised, valueText } from "../words.js";
import { drawPlot } from "./plot.js";

/** Returns a function that shows the server's report on the line, or hides it if given none. */
export function addAnalysis(panel, game, { board, line }) {
  const parts = mount(panel, "analysis");
  let shown = null;
  parts.root.hidden = true;
  onPress(parts.save, () => download(`${game.name}.txt`, shown.record));

  function mistakeItem({ played }, ply) {
    if (!played?.mistake) return [];
    const [best] = line.steps[ply - 1].moves;
    const showChoice = () => {
      line.seek(ply - 1);
      board.pointOut(played);
    };
    const button = html(
      "button",
      { onclick: showChoice },
      html("b", {}, `${ply}. ${game.players[played.side]}: ${played.text}?`),
      ` ${capitalised(valueText(played))}; ${best.text} was a ${valueText(best)}.`,
      ply === shown.deciding ? " This decided the game." : "",
    );
    return html("li", {}, button);
  }

  return (report) => {
    const isNew = report !== shown;
    shown = report;
    parts.root.hidden = !report;
    if (!report) return;
    drawPlot(parts.plot, game, line);
    parts.explore.href = addressOf({ game: game.name, position: line.current.position });
    if (!isNew) return;
    const mistakes = line.steps.flatMap(mistakeItem);
    const found = mistakes.length ? "What changed the outcome:" : "No move changed the outcome.";
    parts.summary.textContent = `${capitalised(report.result ?? "unfinished")}. ${found}`;
    refill(parts.mistakes, mistakes);
  };
}

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  html("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
