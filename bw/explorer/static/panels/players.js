// What several games add up to for each of their players.

import { html, mount } from "../dom.js";

/** Returns a function that shows the server's headings and rows, or hides the card if given none. */
export function addPlayers(panel) {
  const { root, list } = mount(panel, "players");

  return ([[, ...headings], ...rows] = [[]]) => {
    const item = ([name, ...cells]) => {
      const figures = cells.map((cell, column) => `${headings[column]} ${cell}`);
      return html("li", {}, html("b", {}, name), `: ${figures.join(", ")}`);
    };
    root.hidden = !rows.length;
    list.replaceChildren(...rows.map(item));
  };
}
