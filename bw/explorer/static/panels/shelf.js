// Lines and games that something new has replaced. The user can bring each of them back.

import { html, mount, onPress, refill } from "../dom.js";
import { memoryOf } from "../memory.js";
import { showNotice } from "../messages.js";
import { pliesText } from "../words.js";

const MOST_FINISHED = 8;
const MOST_IN_SIGHT = 8;
const MOVES_NAMED = 4;

/**
 * Returns a function that sets a piece of work aside, if it has any `moves`.
 * Only work that is `finished` is ever pushed out by newer work.
 * `noun` is what one is called, and `bringBack` is given the one that the user picks.
 */
export function addShelf(panel, game, noun, bringBack) {
  const { root, list, more, count, older } = mount(panel, "shelf");
  const memory = memoryOf(game, `${noun}s set aside`);
  let kept = memory.recall() ?? [];

  const without = ({ start, moves }) =>
    kept.filter((each) => each.start !== start || `${each.moves}` !== `${moves}`);

  function buttonFor(work, ...label) {
    const button = html("button", {}, ...label);
    onPress(button, async () => {
      showNotice();
      await bringBack(work);
      keep(without(work));
    });
    return button;
  }

  function item(work) {
    const { moves } = work;
    const last = (moves.length > MOVES_NAMED ? "… " : "") + moves.slice(-MOVES_NAMED).join(", ");
    return html("li", {}, buttonFor(work, `${pliesText(moves.length)}: `, html("code", {}, last)));
  }

  function keep(works) {
    const outworn = works.filter(({ finished }) => finished).slice(MOST_FINISHED);
    kept = works.filter((work) => !outworn.includes(work));
    memory.keep(kept);
    root.hidden = !kept.length;
    more.hidden = kept.length <= MOST_IN_SIGHT;
    count.textContent = `${kept.length - MOST_IN_SIGHT} older`;
    refill(list, kept.slice(0, MOST_IN_SIGHT).map(item));
    refill(older, kept.slice(MOST_IN_SIGHT).map(item));
  }

  keep(kept);

  function setAside(work, { quietly = false } = {}) {
    if (!work?.moves.length) return;
    keep([work, ...without(work)]);
    const words = `Your ${noun} of ${pliesText(work.moves.length)} is set aside.`;
    if (!quietly) showNotice(html("span", {}, words), buttonFor(work, "Bring it back"));
  }

  /** For work that has come back by some other way. */
  setAside.takeDown = (work) => keep(without(work));
  return setAside;
}
