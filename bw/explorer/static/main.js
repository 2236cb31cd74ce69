// Reads the address, and opens the view that it names.

import { addressOf, navigate, readAddress } from "./address.js";
import { Conversation, request } from "./api.js";
import { colourPieces } from "./board/pieces.js";
import { html, showAlert } from "./dom.js";
import { addRules } from "./panels/rules.js";
import { Stage } from "./stage.js";
import { ensureTable } from "./views/build.js";
import { edit } from "./views/edit.js";
import { explore } from "./views/explore.js";
import { play } from "./views/play.js";
import { puzzles } from "./views/puzzles.js";
import { review } from "./views/review.js";

const VIEWS = new Map(Object.entries({ explore, edit, play, puzzles, review }));

const main = document.querySelector("main");
const chooser = document.getElementById("games");
let games;
let leaving = new AbortController();

async function openAddress() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  showAlert("");
  games ??= await request("/api/games", null, signal);

  const address = readAddress();
  const game = await findGame(address.game || games[0].name, signal);
  const view = VIEWS.has(address.view) ? address.view : "explore";
  if (address.view && address.view !== view) complain(`unknown view '${address.view}'`);
  showHeader(game, view);
  colourPieces(game);

  const server = new Conversation(game.name, signal);
  const table = await server.ask("table");
  if (table.state !== "built") {
    await ensureTable({ ...layOut(game, signal), server, table });
    games = await request("/api/games", null, signal);
    showHeader(game, view);
  }
  const isItsGame = !address.game || address.game === game.name;
  const position = await checkPosition(server, isItsGame && address.position);
  await VIEWS.get(view)({ ...layOut(game, signal), server, position });
}

function complain(cause) {
  showAlert(`That address cannot be opened: ${cause}.`);
}

async function findGame(name, signal) {
  const found = await new Conversation(name, signal).tryAsking("about", null, complain);
  return found ?? new Conversation(games[0].name, signal).ask("about");
}

/** The position in its usual spelling, or null if there is none or it is refused. */
async function checkPosition(server, start) {
  const report = start && (await server.tryAsking("line", { start, moves: [] }, complain));
  return report ? report.steps[0].position : null;
}

function showHeader(game, view) {
  document.title = `${game.title} · Tablebase explorer`;
  if (!games.some(({ name }) => name === game.name)) games.push(game);
  const group = (label, members) =>
    html("optgroup", { label }, ...members.map(({ name, title }) => new Option(title, name)));
  const groups = [
    group(
      "Built",
      games.filter(({ table }) => table === "built"),
    ),
    group(
      "Other games",
      games.filter(({ table }) => table !== "built"),
    ),
  ];
  chooser.replaceChildren(...groups.filter((each) => each.children.length));
  chooser.value = game.name;

  const tab = view === "edit" ? "explore" : view;
  chooser.onchange = () => navigate(addressOf({ game: chooser.value, view: tab }));
  for (const link of document.querySelectorAll("nav a")) {
    link.href = addressOf({ game: game.name, view: link.dataset.view });
    link.setAttribute("aria-current", link.dataset.view === tab && "page");
  }
}

function layOut(game, signal) {
  const hadFocus = main.contains(document.activeElement);
  main.replaceChildren();
  const stage = new Stage(main, game, signal);
  if (hadFocus) stage.focus();
  const panel = html("div", { class: "cards" });
  const aside = html("aside", {}, panel);
  main.append(aside);
  addRules(aside, game);
  return { game, stage, panel };
}

addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='/?']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  navigate(link.href);
});

// Every action is asynchronous, so every failure that no view handles ends up here.
addEventListener("unhandledrejection", (event) => {
  if (event.reason.name === "AbortError") event.preventDefault();
  else showAlert(event.reason.message);
});

addEventListener("popstate", openAddress);
openAddress();
