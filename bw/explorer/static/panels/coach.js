// The coach's verdict on the user's last move, and what can be done about it.

import { enable, mount, onPress } from "../dom.js";

/** `showCoach` shows a verdict, or hides the card if given none. */
export function addCoach(panel, { takeBack, refute, playOn }) {
  const parts = mount(panel, "coach");
  onPress(parts.undo, takeBack);
  onPress(parts.refute, refute);
  onPress(parts.playOn, playOn);

  function showCoach(verdict) {
    parts.root.hidden = !verdict;
    if (!verdict) return;
    parts.punishment.textContent = verdict.punishment;
    enable(parts.refute, verdict.refutation.length > 1);
  }

  return { showCoach, revealCoach: () => parts.root.scrollIntoView({ block: "nearest" }) };
}
