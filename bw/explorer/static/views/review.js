// Grades a pasted game, or the one that the user chooses out of several.

import { addressOf, navigate } from "../address.js";
import { download, html, mount, onPress } from "../dom.js";
import { memoryOf } from "../memory.js";
import { showAlert, showNotice } from "../messages.js";
import { addAnalysis } from "../panels/analysis.js";
import { addHistory } from "../panels/history.js";
import { addPlayers } from "../panels/players.js";
import { inTurn } from "../turns.js";

export async function review({ game, stage, panel, server, table }) {
  const { line } = stage;
  const parts = mount(panel, "review");
  const choice = html("select");
  const chooser = html("label", { class: "card", hidden: "" }, "Which game", choice);
  choice.style.width = "100%"; // or long names widen the page
  panel.append(chooser);
  const showAnalysis = addAnalysis(panel, game, stage);
  addHistory(panel, game, stage);
  const showPlayers = addPlayers(panel);
  // The text follows the user from game to game, and is graded unasked only in its own.
  const memory = memoryOf(null, "review");
  const kept = memory.recall();
  let report = null;
  let asked = null; // the request that was last answered
  let summarised = null; // the text whose players are on show

  function show({ advanced }) {
    panel.parentNode.classList.toggle("leading", !report);
    parts.save.hidden = parts.savePgn.hidden = !report;
    showAnalysis(report);
    if (report) stage.show({ values: true, advanced });
    else stage.clear({ headline: "Review a game", note: "See where it was won and lost" });
  }

  function load(graded, ply) {
    report = graded;
    line.load(report?.steps ?? [], ply);
  }

  function offer(games = [], chosen = 0) {
    const option = (label, index) => html("option", {}, `${index + 1}. ${label}`);
    choice.replaceChildren(...games.map(option));
    choice.selectedIndex = chosen;
    chooser.hidden = !games.length;
  }

  /** The request has the `record`, the game `assumed` if it names none, and the one `chosen`. */
  async function grade(request) {
    server.interrupt();
    showAlert("");
    const refuse = (cause) => showAlert(`That game cannot be read: ${cause}.`);
    const graded = await server.ask("review", request, refuse);
    const isElsewhere = Boolean(graded) && graded.game !== game.name;
    const left = isElsewhere && game.title;
    memory.keep({ text: parts.text.value, request, game: graded?.game, left });
    if (isElsewhere) return navigate(addressOf({ game: graded.game, view: "review" }));
    // If one game of several is refused, as for its length, the others can still be chosen.
    if (graded || request.record !== asked?.record) offer(graded?.games, request.chosen);
    asked = request;
    load(graded);
    if (graded) stage.reveal();
    summarise();
  }

  /** That grades every game, so nothing waits for it. */
  async function summarise() {
    if (summarised === asked.record) return;
    summarised = null;
    showPlayers();
    if (!report?.games) return;
    showPlayers((await server.ask("players", asked)).rows);
    summarised = asked.record;
  }

  function gradeText() {
    const record = parts.text.value;
    return grade(record === asked?.record ? asked : { record, assumed: game.name, chosen: 0 });
  }

  async function renewValues() {
    const { ply } = line;
    if (!report) return;
    server.interrupt();
    load(await server.ask("review", asked), ply);
    summarised = null;
    summarise();
  }

  table.onChange = renewValues;
  line.onChange(show);
  server.onStall = () => load(null);
  onPress(parts.save, () => download(`${game.name}.txt`, report.record));
  onPress(parts.savePgn, () => download(`${game.name}.pgn`, report.pgn));
  parts.text.addEventListener("input", () => memory.keep({ text: parts.text.value }));
  parts.form.addEventListener("submit", (event) => {
    event.preventDefault();
    inTurn(gradeText);
  });
  choice.addEventListener("change", () => {
    const request = { ...asked, chosen: choice.selectedIndex };
    inTurn(() => grade(request));
  });
  load(null);
  parts.text.value = kept?.text ?? "";
  if (kept?.game !== game.name || !kept.request) return;
  if (kept.left) showNotice(`That is a game of ${game.title}, not of ${kept.left}.`);
  await grade(kept.request);
}
