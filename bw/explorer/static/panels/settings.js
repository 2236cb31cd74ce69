// The side, the level and the coach: what the user chooses for a game against the computer.

import { inTurn } from "../turns.js";
import { capitalised } from "../words.js";

const withPart = (when) => `searches until ${when}, and never errs after that`;
const WITH_NONE = "has no table, so it searches as far as it can, and may err";

/** `onChoice` is told of each change. Returns a function that shows the settings in force. */
export function bindSettings({ side, level, strength, coach }, game, table, onChoice) {
  const choose = (setting) => inTurn(() => onChoice(setting));
  side.append(...game.players.map((name, number) => new Option(name, number)));
  level.append(...game.levels.map(levelOption));
  side.onchange = () => choose({ human: Number(side.value) });
  level.onchange = () => choose({ level: level.value });
  coach.onchange = () => choose({ coach: coach.checked });

  return (settings) => {
    const { name, ...chosen } = game.levels.find((each) => each.name === settings.level);
    const lacksTable = chosen.usesTable && table.coverage !== "whole";
    const makeshift = table.coverage ? withPart(table.coverage) : WITH_NONE;
    const description = lacksTable ? makeshift : chosen.description;
    side.value = settings.human;
    level.value = name;
    strength.textContent = `${capitalised(name)} ${description}.`;
    coach.checked = settings.coach;
  };
}

function levelOption({ name }, index, { length }) {
  const rank = { 0: " (easiest)", [length - 1]: " (hardest)" }[index] ?? "";
  return new Option(capitalised(name) + rank, name);
}
