// Turns clicks, drags and keys on the board into calls on it.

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
    if (!press || !board.canLift(press.square)) return;
    const point = pointOf(event);
    const offset = { x: point.x - press.point.x, y: point.y - press.point.y };
    press.dragged ||= Math.hypot(offset.x, offset.y) > DRAG_THRESHOLD;
    if (press.dragged) board.drag(press.square, offset);
  });

  element.addEventListener("pointerup", (event) => {
    if (!press) return;
    const square = board.geometry.squareAt(pointOf(event));
    if (press.dragged) board.drop(press.square, square);
    else if (press.move) board.playNamed(press.move);
    else if (square !== null && square === press.square) board.pick(square);
    press = null;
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
  const { width, height } = board.geometry;
  squares.forEach((element, square) => {
    element.setAttribute("tabindex", square === 0 ? 0 : -1);
    element.addEventListener("focus", () => {
      for (const each of squares) each.setAttribute("tabindex", each === element ? 0 : -1);
    });
    element.addEventListener("keydown", (event) => {
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      if (event.key in ARROWS) {
        const [dx, dy] = ARROWS[event.key];
        const [x, y] = [(square % width) + dx, Math.floor(square / width) + dy];
        if (x >= 0 && x < width && y >= 0 && y < height) squares[y * width + x].focus();
      } else if (event.key === "Enter" || event.key === " ") board.pick(square);
      else if (event.key === "Escape") board.select(null);
      else return;
      event.preventDefault();
    });
  });
}
