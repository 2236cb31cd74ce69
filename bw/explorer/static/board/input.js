// Turns clicks, drags and keys on the board into calls on it.

import { allowNextTap, isSecondTap } from "../taps.js";
import { inTurn } from "../turns.js";

const DRAG_THRESHOLD = 12;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function listenToPointer(element, board) {
  let press = null;

  function pointOf({ clientX, clientY }) {
    return new DOMPoint(clientX, clientY).matrixTransform(element.getScreenCTM().inverse());
  }

  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    const point = pointOf(event);
    // A finger is too broad to tell a badge from the piece beside it.
    const badge = event.pointerType === "mouse" ? event.target.closest(".badge") : null;
    press = { point, square: board.geometry.squareAt(point), move: badge?.dataset.move };
    element.setPointerCapture(event.pointerId);
  });

  element.addEventListener("pointermove", (event) => {
    if (!press) return;
    const point = pointOf(event);
    const offset = { x: point.x - press.point.x, y: point.y - press.point.y };
    press.moved ||= Math.hypot(offset.x, offset.y) > DRAG_THRESHOLD;
    press.dragged ||= press.moved && board.canLift(press.square);
    if (press.moved && board.canLift(press.square)) board.drag(press.square, offset);
  });

  element.addEventListener("pointerup", (event) => {
    if (!press) return;
    const square = board.geometry.squareAt(pointOf(event));
    const { square: origin, moved, dragged, move } = press;
    press = null;
    if (origin === null) return;
    // A piece cannot be lifted until the last move is answered, but the gesture still counts.
    if (dragged || (moved && square !== origin)) return inTurn(() => board.drop(origin, square));
    if (isSecondTap()) return;
    // On a small board, a piece and its target can be as close as the halves of a double tap.
    const isElsewhere = (next) => board.geometry.squareAt(pointOf(next)) !== origin;
    if (!move && board.canLift(origin)) allowNextTap(isElsewhere);
    inTurn(() => board.pick(origin, move));
  });

  element.addEventListener("pointercancel", () => {
    if (press?.dragged) board.drop(press.square, null);
    press = null;
  });

  // A click takes no focus, so that the arrow keys go on stepping through the moves.
  element.addEventListener("mousedown", (event) => {
    event.preventDefault();
    document.activeElement.blur();
  });

  // A finger on a piece drags it; anywhere else it scrolls the page.
  element.addEventListener(
    "touchstart",
    (event) => press && board.canLift(press.square) && event.preventDefault(),
    { passive: false },
  );
}

/** The board is one stop for the Tab key, and the arrow keys move within it. */
export function listenToKeys(squares, board) {
  squares.forEach((element, square) => {
    element.setAttribute("tabindex", square === 0 ? 0 : -1);
    element.addEventListener("focus", () => {
      for (const each of squares) each.setAttribute("tabindex", each === element ? 0 : -1);
    });
    element.addEventListener("keydown", (event) => {
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      if (event.key in ARROWS) {
        squares[board.geometry.beyond(square, ARROWS[event.key])]?.focus();
      } else if (event.key === "Enter" || event.key === " ") inTurn(() => board.pick(square));
      else return;
      event.preventDefault();
    });
  });
}
