// The legal moves with their values, the best first.

import { html, mount, refill } from "../dom.js";
import { inTurn } from "../turns.js";
import { valueText } from "../words.js";

/** Returns a function that shows the current step's moves, or hides the list. */
export function addMoveList(panel, game, { board, line }) {
  const { root, heading, list, key, roaming, taking } = mount(panel, "move-list");

  function item(move, onMove) {
    const point = () => board.pointOut(move);
    const unpoint = () => board.pointOut(null);
    const choose = () => inTurn(() => board.playNamed(move.text));
    const button = html(
      "button",
      {
        "aria-disabled": !onMove,
        onclick: choose,
        onpointermove: point,
        onpointerleave: unpoint,
        onfocus: () => button.matches(":focus-visible") && point(),
        onblur: unpoint,
      },
      html("code", {}, move.text),
      html("small", {}, move.jumped === null ? " " : " jump "),
      move.outcome ? valueTag(move) : "",
    );
    return html("li", {}, button);
  }

  return ({ values, onMove }) => {
    const { moves, chooser, solved, roams } = line.current;
    const shown = values ? moves : [];
    root.hidden = !shown.length;
    heading.textContent = `${game.players[chooser]}'s choices${solved ? ", best first" : ""}`;
    key.hidden = !solved;
    roaming.hidden = !roams;
    taking.hidden = moves.every(({ taken }) => !taken.length);
    refill(
      list,
      shown.map((move) => item(move, onMove)),
    );
  };
}

function valueTag(move) {
  return html(
    "span",
    { class: `value ${move.outcome} ${move.best ? "best" : ""}` },
    valueText(move),
  );
}
