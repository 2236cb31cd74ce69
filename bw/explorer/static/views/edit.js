// Sets up a position by hand or from pasted text. The server says whether it is one.

import { addressOf, navigate } from "../address.js";
import { pieceIcon } from "../board/pieces.js";
import { enable, html, mount, onPress } from "../dom.js";
import { capitalised, wordsFor } from "../words.js";

export async function edit({ game, stage, panel, server, position }) {
  const { steps } = await server.ask("line", { start: position ?? game.start, moves: [] });
  const parts = mount(panel, "edit");
  let { cells, turn } = steps[0];
  let brush = 0;
  let valid = null;

  const sides = () => game.players.map((name, side) => [side, pieceIcon(side), name]);
  const brushes = [...sides(), [null, "Nothing"]];
  const [firstBrush] = addChoices(parts.brush, brushes, (side) => (brush = side));
  firstBrush.checked = true;
  const turnInputs = addChoices(parts.turn, sides(), (side) => {
    turn = side;
    check({ cells });
  });

  function paint(square) {
    redraw(cells.with(square, cells[square] === brush ? null : brush));
  }

  function redraw(newCells) {
    cells = newCells;
    stage.board.showCells(cells, paint);
    return check({ cells });
  }

  async function check(source) {
    server.interrupt();
    const refuse = (cause) =>
      stage.say({ headline: "Not a position yet", story: `${capitalised(cause)}.` });
    valid = (await server.tryAsking("setup", { ...source, turn }, refuse))?.steps[0];
    enable(parts.done, Boolean(valid));
    if (!valid) return;
    ({ cells, turn } = valid);
    turnInputs[turn].checked = true;
    if (source.cells) parts.text.value = valid.position;
    else stage.board.showCells(cells, paint);
    stage.say(wordsFor(game, valid, true));
  }

  parts.text.addEventListener("input", () => check({ text: parts.text.value }));
  parts.cancel.href = addressOf({ game: game.name, position });
  onPress(parts.clear, () => redraw(cells.map(() => null)));
  onPress(parts.done, () => navigate(addressOf({ game: game.name, position: valid.position })));
  enable(parts.done, false);
  await redraw(cells);
}

/** Radio buttons, each given as its value and then its label. */
function addChoices(fieldset, choices, onChoice) {
  return choices.map(([value, ...label]) => {
    const name = fieldset.dataset.part;
    const input = html("input", { type: "radio", name, onchange: () => onChoice(value) });
    fieldset.append(html("label", { class: "choice" }, input, ...label));
    return input;
  });
}
