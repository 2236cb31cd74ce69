// A double tap, or a double click, acts once. The first tap changes what lies under the finger, so
// the second would press something that the user has never seen. This guards the whole page, and a
// control that is meant to be pressed again and again says so with a `data-repeats` attribute.

import { lastTurnEnded } from "./turns.js";

const DOUBLE_TAP_MILLISECONDS = 500;
const MOUSE_SLIP_PIXELS = 8;
const FINGER_SLIP_PIXELS = 24;
const FIELDS = "textarea, select";

let last = null; // the last tap, until the user has plainly gone on to something else
let isSecond = false;

/** Whether the press that is under way is a second tap. Only those who take no `click` need ask. */
export function isSecondTap() {
  return isSecond;
}

/** The tap under way is half of an action. The next counts, however soon, if it passes `test`. */
export function allowNextTap(test) {
  if (last) last.allows = test;
}

function isOnLastTap({ clientX, clientY, pointerType }) {
  const slip = pointerType === "mouse" ? MOUSE_SLIP_PIXELS : FINGER_SLIP_PIXELS;
  return last !== null && Math.hypot(clientX - last.clientX, clientY - last.clientY) <= slip;
}

/** If the server is slow the page changes late, so the time also runs from when it has answered. */
function isTooSoon({ target }) {
  const ended = lastTurnEnded();
  // Until then, a button can wait its turn: `onPress` checks that it still means the same.
  if (ended === null && !target.closest("button")) return true;
  return performance.now() - Math.max(last.time, ended ?? 0) < DOUBLE_TAP_MILLISECONDS;
}

function onPointerDown(event) {
  const { clientX, clientY, target } = event;
  const repeater = target.closest(`[data-repeats], ${FIELDS}`);
  const mayRepeat = (repeater && repeater === last?.repeater) || last?.allows?.(event);
  isSecond = !mayRepeat && isOnLastTap(event) && isTooSoon(event);
  last = { clientX, clientY, repeater, mayRepeat, time: isSecond ? last.time : performance.now() };
}

function onMouseEvent(event) {
  // The user may have set a slower double click than ours.
  isSecond ||= event.detail === 2 && !last?.mayRepeat;
  // A click that the keyboard or a script makes has no `detail`.
  if (!isSecond || !event.detail) return;
  // A field opens as the button goes down. Elsewhere, that only selects a word.
  if (event.type === "mousedown" && !event.target.closest(FIELDS)) return;
  event.preventDefault();
  event.stopPropagation();
}

function forget() {
  [last, isSecond] = [null, false];
}

const listen = (type, listener) => addEventListener(type, listener, { capture: true });
listen("pointerdown", onPointerDown);
listen("mousedown", onMouseEvent);
listen("click", onMouseEvent);
listen("pointermove", (event) => isOnLastTap(event) || forget());
listen("pointercancel", forget); // the finger is scrolling
listen("keydown", forget);
