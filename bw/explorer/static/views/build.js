// Offers to build a missing table, shows how far it has got, and can stop it.
// Any view goes on beside it.

import { mount, onPress } from "../dom.js";
import { capitalised } from "../words.js";

const POLL_MILLISECONDS = 250;
// A table can be built or deleted at any time, from the terminal or another tab.
const IDLE_POLL_MILLISECONDS = 2000;
const HEADINGS = {
  "not built": "This game has no table yet",
  "movement only": "This table lacks the placement phase",
  endgames: "This table has only the endgames",
  building: "Building the table",
  unusable: "This table cannot be used",
  unknown: "No news of the build",
};
const GAINS = "You can play without one. It adds values, puzzles, a coach and perfect play.";
const RESUMES_NOW = "An earlier build got part of the way, and this one resumes from there.";
const RESUMES_LATER = "If the build is stopped, the next one resumes from there.";

/**
 * Shows the offer whenever there is no whole table, and tells `onNews` of each report on it.
 * Only the user's press starts a build. Returns the card.
 */
export function watchTable(parent, server, table, onNews) {
  const parts = mount(parent, "build");

  async function follow(news) {
    table = await news;
    onNews(table);
    show(parts, table);
    const isBuilding = table.state === "building";
    await server.pause(isBuilding ? POLL_MILLISECONDS : IDLE_POLL_MILLISECONDS);
    follow(isBuilding ? server.ask("table") : server.peek("table", table));
  }

  server.onStall = () =>
    show(parts, server.stalled && table.state === "building" ? { state: "unknown" } : table);
  onPress(parts.button, () => {
    server.interrupt();
    follow(server.ask(table.state === "building" ? "stop-build" : "table", {}));
  });
  onPress(parts.endgames, () => {
    server.interrupt();
    parts.button.focus(); // this button is about to go
    follow(server.ask("endgames", {}));
  });
  follow(table);
  return parts.root;
}

function show(parts, table) {
  const { state, failure, cost, fraction } = table;
  parts.root.hidden = state === "built";
  write(parts.heading, HEADINGS[state]);
  write(parts.failure, failure);
  parts.offer.hidden = !cost && state !== "building";
  write(parts.button, cost ? "Build the table" : "Stop the build");
  parts.button.classList.toggle("primary", Boolean(cost));
  parts.endgames.hidden = parts.endgamesText.hidden = !table.endgames;
  write(parts.endgamesText, table.endgames);
  parts.bar.hidden = state !== "building";
  parts.bar.value = fraction ?? 0;
  write(parts.explanation, explanation(table));
  parts.resuming.hidden = !table.resumes || table.quick;
  write(parts.resuming, table.begun ? RESUMES_NOW : RESUMES_LATER);
}

/** Writing the same words at every poll would undo a selection, and have an alert read again. */
function write(element, text) {
  if (element.textContent !== (text ?? "")) element.textContent = text ?? "";
}

function explanation({ state, coverage, cost, quick, stage, detail, left }) {
  if (state === "building") {
    const details = [detail, left].filter(Boolean).join(", ");
    return capitalised(details ? `${stage}: ${details}` : stage);
  }
  if (!cost) return "";
  const gains = coverage ? `It has values only once ${coverage}.` : GAINS;
  return `${gains} Building takes ${quick ? "a second or so" : `about ${cost}`}.`;
}
