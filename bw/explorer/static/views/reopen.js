// Opens a view again on the same board, and carries over what the user was in the middle of.

import { html } from "../dom.js";
import { Line } from "../line.js";

/**
 * `open` is given a new panel to fill. The old one stays until then, so that no keystroke is lost.
 * The board is not replaced, and so it keeps a lifted piece or a mill that awaits its removal.
 */
export async function reopen(stage, old, open) {
  const { ply, current } = stage.line;
  const scroll = [scrollX, scrollY];
  const panel = html("div", { class: old.className, hidden: "" });
  old.parentNode.classList.remove("leading");
  old.after(panel);
  stage.line = new Line(); // the old view listens to the old one
  await open(panel);

  const focused = document.activeElement;
  const hadFocus = old.contains(focused);
  [old.hidden, panel.hidden] = [true, false]; // a press that still waits on the old one is dropped
  old.remove();
  if (hadFocus) stage.focus();
  for (const part of old.querySelectorAll("[data-part]")) {
    const twin = panel.querySelector(`${part.localName}[data-part="${part.dataset.part}"]`);
    if (twin) carryOver(part, twin);
    if (part === focused) twin?.focus({ preventScroll: true });
  }
  if (current && stage.line.steps[ply]?.position === current.position) stage.line.seek(ply);
  scrollTo(...scroll);
}

function carryOver(part, twin) {
  if (part.matches("textarea")) {
    twin.value = part.value;
    twin.setSelectionRange(part.selectionStart, part.selectionEnd);
  } else if (part.matches(":checked") && !twin.checked) twin.click();
}
