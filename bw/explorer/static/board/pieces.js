// Pieces, and how they arrive, jump, flip and are taken.

import { svg } from "../dom.js";

const RADIUS = 33;
const MOVE_MILLISECONDS = 280;

/** Centred on the origin. Only the second player's has a ring, so that colour is not needed. */
export function piece(side) {
  const ring = side ? [svg("circle", { class: "ring", r: RADIUS * 0.6 })] : [];
  return svg("g", { class: `piece side-${side}` }, svg("circle", { r: RADIUS }), ...ring);
}

export function pieceIcon(side) {
  const attributes = { class: "piece-icon", viewBox: "-36 -36 72 72", "aria-hidden": true };
  return svg("svg", attributes, piece(side));
}

/** `pieces` holds the elements after the move, by square. */
export function animateMove({ played, cells }, pieces, geometry, flips) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const timing = { duration: MOVE_MILLISECONDS, easing: "ease-in-out" };
  const { origin, target, jumped, taken } = played;
  if (target === null) return;
  const moved = pieces[target];
  for (const square of taken) {
    const man = piece(1 - cells[target]);
    const place = svg("g", { transform: geometry.at(square) }, man);
    const leaving = { duration: 2 * timing.duration, delay: timing.duration, fill: "both" };
    moved.parentNode.before(place);
    man.animate({ scale: [1, 1.4], opacity: [1, 0] }, leaving).onfinish = () => place.remove();
  }
  if (origin === null) {
    moved.animate({ scale: [1.5, 1], opacity: [0, 1] }, timing);
    return;
  }
  const [from, to] = [geometry.centre(origin), geometry.centre(target)];
  const translate = [`${from.x - to.x}px ${from.y - to.y}px`, "0 0"];
  if (jumped === null) {
    moved.animate({ translate }, timing);
    return;
  }
  moved.animate({ translate, scale: [1, 1.3, 1] }, { ...timing, duration: timing.duration * 1.5 });
  if (!flips) return;

  // The old face narrows to nothing, and the new one widens in its place.
  const oldFace = piece(1 - cells[jumped]);
  const half = { duration: timing.duration * 0.7, delay: timing.duration, fill: "both" };
  pieces[jumped].after(oldFace);
  oldFace.animate({ scale: ["1 1", "0 1"] }, half).onfinish = () => oldFace.remove();
  pieces[jumped].animate({ scale: ["0 1", "1 1"] }, { ...half, delay: half.delay + half.duration });
}
