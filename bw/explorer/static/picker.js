// The list of games, by family.

import { request } from "./api.js";
import { html } from "./dom.js";
import { lastingMemoryOf } from "./memory.js";

// A table can appear at any time: from a build left running, another tab or the command line.
const REFRESH_MILLISECONDS = 5000;
const STATES = {
  "not built": " · no table",
  "movement only": " · movement only",
  unusable: " · unusable table",
};

const select = document.getElementById("games");
const lastUsed = lastingMemoryOf("last game");
let games = [];
let current;
let drawn;

/** The game that opens if the address names none. */
export async function usualGame(server) {
  const query = new URLSearchParams({ last: lastUsed.recall() ?? "" });
  return (await server.fetch(`/private/opening?${query}`)).game;
}

export async function loadGames(server) {
  if (!games.length) games = await server.fetch("/api/games");
}

export function showPicker(game, onChoice) {
  lastUsed.keep(game.name);
  current = game;
  select.onchange = () => onChoice(select.value);
  draw();
  select.value = game.name;
  document.getElementById("game-title").textContent = game.title;
  refreshPicker();
}

async function refreshPicker() {
  if (!current || document.hidden) return;
  games = await request("/api/games").catch(() => games);
  draw();
}

function draw() {
  const { name, title } = current;
  const all = games.some((game) => game.name === name) ? games : [...games, { name, title }];
  const listing = JSON.stringify(all);
  if (listing === drawn) return; // or an open list would jump
  drawn = listing;
  const option = (name) => {
    const { title, table = "built" } = all.find((game) => game.name === name);
    return new Option(title + (STATES[table] ?? ""), name);
  };
  const groups = Object.entries(current.families).map(([label, names]) => {
    const unlisted = all !== games && label === current.family ? [current.name] : [];
    const known = [...names, ...unlisted].filter((name) => all.some((game) => game.name === name));
    return html("optgroup", { label }, ...known.map(option));
  });
  select.replaceChildren(...groups);
  select.value = current.name;
}

/** Undoes a choice that could not be opened. */
export function resetPicker() {
  select.value = current?.name;
}

// Of several tabs, the one in use counts, and not the one that was opened last.
addEventListener("focus", () => current && lastUsed.keep(current.name));
select.addEventListener("focus", refreshPicker);
setInterval(refreshPicker, REFRESH_MILLISECONDS);
