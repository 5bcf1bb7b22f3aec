// Starts and monitors the fine-tuning of the model on the finished documents.
import { sendCommand, tryRequest } from "./api.js";
import {
  createButton,
  createChangeDetector,
  createTable,
  formatCount,
  formatTime,
  h,
  setChildren,
} from "./dom.js";

const MAX_LISTED_RUNS = 5;
const OUTCOMES = {
  running: "Running",
  adopted: "Better; since replaced",
  rejected: "Not better; the current model stays",
  interrupted: "Interrupted; Retrain resumes it",
};

export class RetrainingPanel {
  root = h(".panel.retraining");
  errorMessage = h("p.error.sentence", { hidden: true });
  hasChanged = createChangeDetector();

  async #sendAction(method) {
    try {
      await sendCommand(method, "retraining");
      this.errorMessage.hidden = true;
    } catch (error) {
      setChildren(this.errorMessage, error.message).hidden = false;
    }
    await this.update();
  }

  async update() {
    const status = await tryRequest("retraining");
    if (!status || !this.hasChanged(status)) return;
    const {
      running,
      fraction,
      message,
      runs,
      finished_count: finishedCount,
      min_documents: minCount,
    } = status;
    const renderRun = (run) => [
      formatTime(run.started),
      ...[run.train, run.held_out].map((layers) => Object.keys(layers).length),
      ...[run.current_score, run.new_score].map((score) => score?.toFixed(1) ?? "–"),
      run.id === status.current_run
        ? h("span.state.done", {}, "Better; in use")
        : (OUTCOMES[run.state] ?? h("span.error", {}, `Failed: ${run.error}`)),
    ];
    const button = running
      ? createButton("Stop", () => this.#sendAction("DELETE"))
      : createButton("Retrain", () => this.#sendAction("POST"), {
          className: "primary",
          disabled: finishedCount < minCount,
        });
    const summary = `${formatCount(finishedCount, "document is", "documents are")} finished${finishedCount < minCount ? `; retraining needs ${minCount}` : ""}.`;
    const headings = ["Started", "Trained on", "Held out", "Current F1", "New F1", "Result"];
    setChildren(
      this.root,
      h(".row", {}, h("h2.grow", {}, "Model"), button),
      h(
        "p.note",
        {},
        `${summary} Retraining fine-tunes the model on them in the background. If it scores better on held-out documents, it replaces the untouched suggestions. Confirmed work never changes.`,
      ),
      this.errorMessage,
      running && h("p.meter", {}, h("progress", { value: fraction }), message),
      runs.length > 0 &&
        createTable(headings, runs.slice(-MAX_LISTED_RUNS).reverse().map(renderRun)),
    );
  }
}
