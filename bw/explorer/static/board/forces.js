// What each side has, in a game where men are captured.

import { html } from "../dom.js";
import { pieceIcon } from "./pieces.js";

/** For each side: its men in hand or, once all are down, on the board, and whether it flies. */
export function forcesOf(game, { hands, cells, flying = [] }) {
  return game.players.map((name, side) => {
    const onBoard = cells.filter((cell) => cell === side).length;
    const flies = flying.includes(side);
    const icons = Array.from({ length: hands[side] }, () => pieceIcon(side));
    return html(
      "p",
      { role: "group", "aria-label": name },
      icons.length ? html("i", { class: "stack" }, ...icons) : "",
      html("span", {}, hands.some(Boolean) ? `${hands[side]} in hand` : `${name}: ${onBoard} left`),
      flies ? html("b", { class: "flying", title: "Its men move to any empty point" }, "flying") : "",
    );
  });
}
