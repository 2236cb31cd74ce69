// Asks whose turn it is, when a pasted board does not say.

import { html, onPress } from "../dom.js";

/** `onAnswer` is given the side. Returns a function that shows the question, or hides it. */
export function addTurnQuestion(fieldset, game, onAnswer) {
  const buttons = game.players.map((name, side) => {
    const button = html("button", {}, `${name} to move`);
    onPress(button, () => onAnswer(side));
    return button;
  });
  fieldset.append(html("legend", { role: "alert" }, "Whose turn is it on that board?"), ...buttons);
  return (isAsked) => (fieldset.hidden = !isAsked);
}
