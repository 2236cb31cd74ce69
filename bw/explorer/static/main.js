// Reads the address, opens the view that it names, and tells that view when its table changes.

import { addressOf, navigate, readAddress } from "./address.js";
import { Conversation } from "./api.js";
import { colourPieces } from "./board/colours.js";
import { html } from "./dom.js";
import { showAlert, showNotice } from "./messages.js";
import { addRules } from "./panels/rules.js";
import { resetPicker, showPicker, usualGame } from "./picker.js";
import { Stage } from "./stage.js";
import "./taps.js";
import { forgetTurns, inTurn } from "./turns.js";
import { watchTable } from "./views/build.js";
import { edit } from "./views/edit.js";
import { explore } from "./views/explore.js";
import { play } from "./views/play.js";
import { puzzles } from "./views/puzzles.js";
import { review } from "./views/review.js";

const VIEWS = new Map(Object.entries({ explore, edit, play, puzzles, review }));
const main = document.querySelector("main");
let leaving = new AbortController();

async function openAddress() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  forgetTurns();
  showAlert("");
  showNotice();
  main.setAttribute("aria-busy", true);

  const asked = readAddress();
  const found = asked.game && (await converse(asked.game, signal).ask("about", null, complain));
  const game = found || (await usualGame(converse(null, signal)));
  const view = VIEWS.has(asked.view) ? asked.view : "explore";
  if (asked.view && asked.view !== view) complain(`unknown view '${asked.view}'`);
  showHeader(game, view, signal);

  const server = converse(game.name, signal);
  const report = await server.ask("table");
  if (report.state === "unusable") {
    const { stage, panel } = layOut(game, signal);
    stage.say({ headline: game.title });
    panel.parentNode.classList.add("leading");
    return watchTable(panel, server, report, ({ state }) => state === "unusable" || openAddress());
  }
  const address = asked.game && !found ? {} : asked;
  const position = await checkPosition(server, address.position);
  inTurn(() => {
    const setting = { ...layOut(game, signal), position, address };
    const table = followTable(setting, report, view === "play" || view === "edit", signal);
    return VIEWS.get(view)({ ...setting, table, server: new Conversation(game.name, signal) });
  });
}

/**
 * A table may be built or deleted at any time. This returns its `coverage`, kept up to date, with
 * an `onChange` for the view to set. The offer to build it goes above the view's cards, or below.
 */
function followTable({ game, stage, panel }, report, offersBelow, signal) {
  const table = { coverage: report.coverage, onChange: () => {} };

  async function renew(coverage) {
    // By its turn, an earlier report of the same change may have been acted on.
    if (coverage === table.coverage) return;
    const focused = document.activeElement;
    table.coverage = coverage;
    await table.onChange();
    if (focused.closest("[hidden]")) stage.focus();
  }

  function onNews({ state, coverage }) {
    if (state === "built" && offer.contains(document.activeElement)) stage.focus();
    if (state !== "unusable" && coverage !== table.coverage) inTurn(() => renew(coverage));
  }

  const offer = watchTable(panel, new Conversation(game.name, signal), report, onNews);
  if (offersBelow) panel.after(offer);
  else panel.before(offer);
  return table;
}

function converse(name, signal) {
  return Object.assign(new Conversation(name, signal), { onStall: showNothing });
}

/** The view that is being left no longer works, and the next one cannot be opened yet. */
function showNothing() {
  main.replaceChildren();
  resetPicker();
}

function complain(cause) {
  showAlert(`That address cannot be opened: ${cause}.`);
}

/** The position in its usual spelling, or null if there is none or it is refused. */
async function checkPosition(server, start) {
  const report = start && (await server.ask("line", { start, moves: [] }, complain));
  return report ? report.steps[0].position : null;
}

function showHeader(game, view, signal) {
  document.title = `${game.title} · Tablebase explorer`;
  const tab = view === "edit" ? "explore" : view;
  const choose = (name) => navigate(addressOf({ game: name, view: tab }));
  showPicker(game, new Conversation(game.name, signal), choose);
  for (const link of document.querySelectorAll("nav a")) {
    link.href = addressOf({ game: game.name, view: link.dataset.view });
    link.setAttribute("aria-current", link.dataset.view === tab && "page");
  }
}

function layOut(game, signal) {
  const hadFocus = main.contains(document.activeElement);
  main.replaceChildren();
  main.removeAttribute("aria-busy");
  colourPieces(game);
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
  inTurn(() => navigate(link.href));
});

// Every action is asynchronous, so every failure that no view handles ends up here.
addEventListener("unhandledrejection", (event) => {
  if (event.reason.name === "AbortError") event.preventDefault();
  else showAlert(event.reason.message);
});

addEventListener("popstate", openAddress);
openAddress();
