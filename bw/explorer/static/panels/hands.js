// The editor's choice of the men in hand. `game.hands` has every pair that the rules allow.

import { html } from "../dom.js";

export function numberOf(game, [first, second]) {
  return game.hands.findIndex((pair) => pair[0] === first && pair[1] === second);
}

/** `onChoice` is told of each pair that is chosen. Returns a function that shows a pair. */
export function addHandChoices(parent, game, onChoice) {
  const lists = game.freeHands ? listsBySide(game) : [listOfPairs(game)];
  const selects = lists.map(({ label, texts }) => {
    const select = html("select", {}, ...texts.map((text, number) => new Option(text, number)));
    parent.append(html("label", {}, `${label} `, select));
    return select;
  });
  parent.hidden = !game.hands.length;
  parent.onchange = () => {
    const numbers = selects.map(({ value }) => Number(value));
    onChoice(game.freeHands ? numbers : game.hands[numbers[0]]);
  };
  return (hands) => {
    const numbers = game.freeHands ? hands : [numberOf(game, hands)];
    selects.forEach((select, which) => (select.value = numbers[which]));
  };
}

function listsBySide({ players, hands }) {
  return players.map((name, side) => ({
    label: `${name}'s hand`,
    texts: Array.from({ length: hands.at(-1)[side] + 1 }, (_, count) => `${count}`),
  }));
}

function listOfPairs({ players, hands }) {
  const text = (pair) => players.map((name, side) => `${name} ${pair[side]}`).join(", ");
  return { label: "Men in hand", texts: hands.map((pair) => (pair.some(Boolean) ? text(pair) : "None")) };
}
