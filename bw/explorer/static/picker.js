// The list of games, by family.

import { html } from "./dom.js";
import { memoryOf } from "./memory.js";

// A table can appear at any time: from a build left running, another tab or the command line.
const REFRESH_MILLISECONDS = 5000;
const STATES = {
  "not built": " · no table",
  "movement only": " · movement only",
  endgames: " · endgames only",
  unusable: " · unusable table",
};

const select = document.getElementById("games");
const lastUsed = memoryOf(null, "last game", "localStorage");
let current; // the open `game`, and the `server` to ask about it
let drawn;

/** The game that opens if the address names none. */
export function usualGame(server) {
  return server.ask(`opening?${new URLSearchParams({ last: lastUsed.recall() ?? "" })}`);
}

export function showPicker(game, server, onChoice) {
  lastUsed.keep(game.name);
  current = { game, server };
  select.onchange = () => onChoice(select.value);
  draw(game);
  resetPicker();
  document.getElementById("game-title").textContent = game.title;
}

async function refreshPicker() {
  if (current && !document.hidden) draw(await current.server.peek("about", { families: drawn }));
}

function draw({ families }) {
  if (JSON.stringify(families) === JSON.stringify(drawn)) return; // or an open list would jump
  drawn = families;
  const option = ({ name, title, table }) => new Option(title + (STATES[table] ?? ""), name);
  const group = ([label, games]) => html("optgroup", { label }, ...games.map(option));
  select.replaceChildren(...Object.entries(families).map(group));
  resetPicker();
}

/** Shows the open game, which undoes a choice that could not be opened. */
export function resetPicker() {
  select.value = current?.game.name;
}

// Of several tabs, the one in use counts, and not the one that was opened last.
addEventListener("focus", () => current && lastUsed.keep(current.game.name));
select.addEventListener("focus", refreshPicker);
setInterval(refreshPicker, REFRESH_MILLISECONDS);
