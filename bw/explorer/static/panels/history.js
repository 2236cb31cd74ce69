// The moves of the line, each a button that goes to the position after it.

import { html, mount, refill } from "../dom.js";

/** `marksMistakes` says whether the table's opinion of the moves may be shown just now. */
export function addHistory(panel, line, marksMistakes = () => true) {
  const { root, list } = mount(panel, "history");
  root.hidden = true;

  function item({ played }, index) {
    const ply = index + 1;
    const mistake = played.mistake && marksMistakes();
    const button = html(
      "button",
      {
        class: mistake ? "mistake" : "",
        "aria-current": ply === line.ply,
        tabindex: ply === Math.max(line.ply, 1) ? 0 : -1,
        onclick: () => line.seek(ply),
      },
      html("small", {}, `${ply}. `),
      html("code", {}, played.text + (mistake ? "?" : "")),
    );
    return html("li", {}, button);
  }

  line.onChange(() => {
    const items = line.steps.slice(1).map(item);
    const index = Math.max(line.ply - 1, 0);
    root.hidden = !items.length;
    refill(list, items, index);
    if (items.length) list.scrollTop = items[index].offsetTop - list.clientHeight / 2;
  });
}
