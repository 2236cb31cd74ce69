// The moves of the line, each a button that goes to the position after it.

import { html, mount, refill } from "../dom.js";

/**
 * `marksMistakes` says whether the table's opinion of the moves may be shown just now, and
 * `pliesPlayed` how much of the line really was played.
 */
export function addHistory(panel, game, stage, options = {}) {
  const { marksMistakes = () => true, pliesPlayed = () => Infinity } = options;
  const { line } = stage;
  const { root, start, list } = mount(panel, "history");

  function item({ played }, index) {
    const ply = index + 1;
    const mistake = played.mistake && marksMistakes();
    const button = html(
      "button",
      {
        class: mistake ? "mistake" : "",
        "aria-current": ply === line.ply,
        tabindex: ply === Math.max(line.ply, 1) ? 0 : -1,
        onclick: () => stage.visit(ply),
      },
      html("small", {}, `${ply}. `),
      html("code", {}, played.text + (mistake ? "?" : played.doubt ? "?!" : "")),
    );
    return html("li", {}, button);
  }

  line.onChange(() => {
    const items = line.steps.slice(1, pliesPlayed() + 1).map(item);
    const index = Math.max(Math.min(line.ply, items.length) - 1, 0);
    root.hidden = !items.length;
    // Without it, a copy of the list would be read from the wrong position.
    start.textContent = `Start: ${line.steps[0]?.position}`;
    start.hidden = line.steps[0]?.position === game.start;
    refill(list, items, index);
    if (items.length) list.scrollTop = items[index].offsetTop - list.clientHeight / 2;
  });
}
