// Grades a pasted game.

import { mount, showAlert } from "../dom.js";
import { memoryOf } from "../memory.js";
import { addAnalysis } from "../panels/analysis.js";
import { addHistory } from "../panels/history.js";

export async function review({ game, stage, panel, server }) {
  const { line } = stage;
  const parts = mount(panel, "review");
  const showAnalysis = addAnalysis(panel, game, stage);
  const memory = memoryOf(game, "review");
  addHistory(panel, line);
  let report;

  async function grade() {
    server.interrupt();
    showAlert("");
    const refuse = (cause) => showAlert(`That game cannot be read: ${cause}.`);
    const graded = await server.tryAsking("review", { record: parts.text.value }, refuse);
    if (!graded) return;
    report = graded;
    panel.parentNode.classList.remove("leading");
    line.load(report.steps);
  }

  line.onChange(({ advanced }) => {
    stage.show({ values: true, advanced });
    showAnalysis(report);
  });
  parts.text.addEventListener("input", () => memory.keep(parts.text.value));
  parts.form.addEventListener("submit", (event) => {
    event.preventDefault();
    grade();
  });
  stage.say({ headline: "Review a game", note: "See where it was won and lost" });
  panel.parentNode.classList.add("leading");
  parts.text.value = memory.recall() ?? "";
  if (parts.text.value) await grade();
}
