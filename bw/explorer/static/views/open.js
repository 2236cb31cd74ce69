// Opens a view, and keeps it in step with its table, which may be built or deleted at any time.

import { readAddress } from "../address.js";
import { Conversation } from "../api.js";
import { html } from "../dom.js";
import { inTurn } from "../turns.js";
import { hasValues, watchTable } from "./build.js";
import { edit } from "./edit.js";
import { explore } from "./explore.js";
import { play } from "./play.js";
import { puzzles } from "./puzzles.js";
import { reopen } from "./reopen.js";
import { review } from "./review.js";

export const VIEWS = new Map(Object.entries({ explore, edit, play, puzzles, review }));

/** The view is given the `setting`, and a `server` that answers until the signal aborts. */
export async function openView(view, setting, signal) {
  const { game, stage, panel } = setting;
  let closing, opened;
  signal.addEventListener("abort", () => closing.abort());

  async function open(changes) {
    closing?.abort();
    closing = new AbortController();
    Object.assign(setting, changes, { server: new Conversation(game.name, closing.signal) });
    opened = await VIEWS.get(view)(setting);
  }

  const differs = (table) => coverage(table) !== coverage(setting.table);

  /** A view that cannot renew its values in place keeps its work in memory, and opens again. */
  function renew(table) {
    setting.table = table;
    if (opened?.renewValues) return opened.renewValues();
    // Play takes its position out of the address, and Puzzles puts each new one in.
    const { position = null } = readAddress();
    return reopen(stage, setting.panel, (fresh) => open({ panel: fresh, position }));
  }

  function onNews(table) {
    const isBuilt = table.state === "built";
    if (isBuilt && offer.contains(document.activeElement)) stage.focus();
    offer.hidden = isBuilt;
    // By its turn, an earlier report of the same change may have been acted on.
    if (table.state !== "unusable" && differs(table)) inTurn(() => differs(table) && renew(table));
  }

  const offer = html("div", { hidden: "" });
  if (view === "play" || view === "edit") panel.after(offer);
  else panel.before(offer);
  watchTable(offer, new Conversation(game.name, signal), setting.table, onNews);
  await open();
}

function coverage(table) {
  if (table.state === "built") return "whole";
  return hasValues(table) ? "part" : "none";
}
