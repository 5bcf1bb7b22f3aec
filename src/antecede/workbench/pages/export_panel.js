// Downloads: a layer in any format and, for the manager, a backup of the project.
import { sendRequest, tryRequest } from "./api.js";
import {
  createButton,
  createChangeDetector,
  downloadBlob,
  h,
  setChildren,
  setOptions,
} from "./dom.js";

export class ExportPanel {
  layer = h("select", { ariaLabel: "Layer" });
  format = h("select", { ariaLabel: "Format" });
  suggestions = h("input", { type: "checkbox" });
  notes = h(".export-notes", { role: "status" });
  hasChanged = createChangeDetector();

  constructor({ project, layer }) {
    this.project = project;
    const controls = h(
      ".row",
      {},
      h("label", {}, "Layer", this.layer),
      h("label", {}, "Format", this.format),
      h("label", {}, this.suggestions, "include suggestions"),
      createButton("Download", () => this.#downloadLayer(), { className: "primary" }),
      layer === "gold" &&
        createButton("Download a backup", () => this.#downloadBackup(), { className: "spacer" }),
    );
    this.root = h(".panel", {}, h("h2", {}, "Export"), controls, this.notes);
    sendRequest("formats").then((formats) =>
      setOptions(
        this.format,
        formats.map((name) => [name]),
      ),
    );
  }

  update({ layers }) {
    if (this.hasChanged(layers))
      setOptions(
        this.layer,
        layers.toReversed().map((name) => [name]),
      );
  }

  // `describe` receives the response headers, and returns a file name and a note.
  async #downloadFile(path, describe) {
    const saveResponse = async (response) => {
      const [filename, note] = describe(response.headers);
      downloadBlob(await response.blob(), filename);
      setChildren(this.notes, note && h("p.note.sentence", {}, note));
    };
    try {
      await tryRequest(path, {}, saveResponse);
    } catch (error) {
      setChildren(this.notes, h("p.error.sentence", {}, error.message));
    }
  }

  #downloadLayer() {
    const query = {
      layer: this.layer.value,
      format: this.format.value,
      suggestions: this.suggestions.checked,
    };
    return this.#downloadFile(`export?${new URLSearchParams(query)}`, (headers) => [
      `${this.project}-${query.layer}${headers.get("x-suffix")}`,
      decodeURIComponent(headers.get("x-notes")),
    ]);
  }

  #downloadBackup() {
    return this.#downloadFile("backup", () => [
      `${this.project}-${new Date().toISOString().slice(0, 10)}.sqlite`,
      "To restore the backup, name it antecede.sqlite and start the workbench on its directory.",
    ]);
  }
}
