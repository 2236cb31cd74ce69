// Sets up a position by hand or from pasted text. The server says whether it is one.

import { addressOf, navigate, writeAddress } from "../address.js";
import { pieceIcon } from "../board/pieces.js";
import { enable, html, mount, onPress } from "../dom.js";
import { showAlert } from "../messages.js";
import { addHandChoices, numberOf } from "../panels/hands.js";
import { addTurnQuestion } from "../panels/turn-question.js";
import { capitalised, wordsFor } from "../words.js";

const MARKS = "ab"; // in the address, each side's pieces; "." is an empty square

export async function edit({ game, stage, panel, server, position, address, table }) {
  const { steps } = await server.ask("line", { start: position ?? game.start, moves: [] });
  const parts = mount(panel, "edit");
  // `turn` is the user's choice, and outlasts any board on the way that implies the other.
  let { cells, turn } = readDraft(game, address) ?? steps[0];
  // Where men are captured the board cannot tell the hands.
  let hands = readHands(game, address, steps[0]);
  let brush = 0;
  let valid = null;
  let checking;
  let checked; // the cells or the text that the server was last asked about

  const sides = () => game.players.map((name, side) => [side, pieceIcon(side), name]);
  const brushes = [...sides(), [null, "Nothing"]];
  const [firstBrush] = addChoices(parts.brush, brushes, (side) => (brush = side));
  firstBrush.checked = true;
  const turnInputs = addChoices(parts.turn, sides(), (side) => {
    if (!parts.question.hidden) return answer(side);
    turn = side;
    redraw(cells);
  });
  const showHands = addHandChoices(parts.hands, game, (chosen) => {
    hands = chosen;
    redraw(cells);
  });
  const askTurn = addTurnQuestion(parts.question, game, answer);

  function answer(side) {
    check({ text: parts.text.value, turn: side });
  }

  function clear() {
    hands = game.hands.at(-1) ?? hands;
    redraw(cells.map(() => null));
  }

  function paint(square) {
    const painted = cells.with(square, cells[square] === brush ? null : brush);
    // A man that the side does not have to spare comes out of its hand.
    const fits = (hand, side) =>
      hand <= hands[side] &&
      (!hand || hand + painted.filter((cell) => cell === side).length <= game.hands.at(-1)[side]);
    hands = game.hands.findLast((pair) => pair.every(fits)) ?? hands;
    redraw(painted);
  }

  function redraw(newCells) {
    cells = newCells;
    showDraft();
    check({ cells, turn, hands });
  }

  function showDraft() {
    stage.board.showCells(cells, paint);
    stage.showHands({ cells, hands });
    turnInputs[turn].checked = true;
    showHands(hands);
    const board = cells.map((side) => MARKS[side] ?? ".").join("");
    const draft = { board, turn: MARKS[turn], hands: game.hands.length && `${numberOf(game, hands)}` };
    writeAddress({ game: game.name, view: "edit", position, ...draft });
  }

  function check(source) {
    server.interrupt();
    [checked, valid] = [source, null];
    enable(parts.done, true); // a press waits for the answer
    checking = server.ask("setup", source, refuse).then((report) => {
      askTurn(Boolean(report?.asksTurn));
      if (report?.steps) return accept(report.steps[0], source);
      if (report) refuse("that board does not say whose turn it is");
      turnInputs.forEach((input, side) => (input.checked = !report && side === turn));
    });
  }

  function refuse(cause) {
    enable(parts.done, false);
    parts.overruled.hidden = true;
    stage.say({ headline: "Not a position yet", story: `${capitalised(cause)}.` });
  }

  function accept(step, source) {
    valid = step;
    if (source.cells) parts.text.value = step.position;
    else {
      ({ cells, turn } = step);
      if (game.hands.length) hands = step.hands;
      showDraft();
    }
    parts.overruled.hidden = step.turn === turn;
    stage.showHands(step);
    stage.say(wordsFor(game, step, true));
  }

  async function finish() {
    await checking;
    if (valid) navigate(addressOf({ game: game.name, position: valid.position }));
  }

  table.onChange = () => check(checked);
  server.onStall = () => stage.say({ headline: "Not checked yet" });
  parts.text.addEventListener("input", () => check({ text: parts.text.value }));
  parts.cancel.href = addressOf({ game: game.name, position });
  onPress(parts.clear, clear);
  onPress(parts.done, finish);
  redraw(cells);
}

/** The board in the address, which need not be a position. */
function readDraft(game, { board, turn }) {
  if (!board) return null;
  if (!new RegExp(`^[.${MARKS}]{${game.squares.length}}$`).test(board)) {
    showAlert("That address cannot be opened: its board is not one of this game.");
    return null;
  }
  const cells = [...board].map((mark) => (mark === "." ? null : MARKS.indexOf(mark)));
  return { cells, turn: turn === MARKS[1] ? 1 : 0 };
}

function readHands(game, address, { hands }) {
  if (!game.hands.length) return [0, 0];
  return (/^\d+$/.test(address.hands) && game.hands[Number(address.hands)]) || hands;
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
