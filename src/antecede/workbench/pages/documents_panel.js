// The table of documents and each layer's progress, with the manager's controls for both.
import { sendCommand, sendRequest } from "./api.js";
import { promptChoice } from "./dialogs.js";
import {
  createButton,
  createChangeDetector,
  createTable,
  formatCount,
  h,
  loadPreference,
  savePreference,
  setChildren,
  setOptions,
  showToast,
} from "./dom.js";

const PAGE_SIZE = 100;
const MAX_UPLOAD_BYTES = 100_000_000;
const ORDERS = [
  ["import", "In import order"],
  ["name", "By name"],
  ["uncertainty", "Most uncertain first"],
];
const COMPARATORS = {
  import: (a, b) => a.id - b.id,
  name: (a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }),
  uncertainty: (a, b) => (b.uncertainty ?? -1) - (a.uncertainty ?? -1),
};

const isAssigned = ({ assigned }, layer) =>
  layer === "gold" || !assigned.length || assigned.includes(layer);

function renderProgress({ modified, confirmed, suggested, finished, excluded }, isOpen) {
  if (excluded) return h("span.state.excluded", {}, `Excluded · ${confirmed}`);
  if (finished)
    return [
      h("span.state.done", { title: "Confirmed mentions and links" }, `Finished · ${confirmed}`),
      suggested > 0 &&
        h(
          "span.state.suggested",
          { title: "Suggestions that were not confirmed" },
          `${suggested} left out`,
        ),
    ];
  if (!modified)
    return h(
      "span.note",
      {},
      !isOpen ? "not assigned" : suggested ? `${suggested} suggested` : "not started",
    );
  if (!suggested) return h("span.state.open", {}, `Started · ${confirmed}`);
  const title = `${confirmed} mentions and links confirmed, ${suggested} still suggested`;
  const max = confirmed + suggested;
  return h(
    "span.meter",
    { title },
    h("progress", { value: confirmed, max }),
    `${confirmed} of ${max}`,
  );
}

export class DocumentsPanel {
  limit = PAGE_SIZE;
  table = h(".documents");
  status = h(".import-status", { role: "status" });
  hasChanged = createChangeDetector();

  constructor(isManager, refresh) {
    Object.assign(this, { isManager, refresh });
    const onchange = () => {
      savePreference("order", this.order.value);
      this.#renderTable();
    };
    this.order = setOptions(h("select", { ariaLabel: "Order", onchange }), ORDERS);
    this.order.value = loadPreference("order", "import");
    const fileInput = h("input", {
      type: "file",
      multiple: true,
      hidden: true,
      onchange: () => this.#uploadFiles(fileInput),
    });
    const managerControls = isManager && [
      createButton("Upload files…", () => fileInput.click()),
      createButton("Assign…", () => this.#assignDocuments()),
      fileInput,
    ];
    const heading = h(".row", {}, h("h2.grow", {}, "Documents"), this.order, managerControls);
    this.root = h(".panel", {}, heading, this.status, this.table);
  }

  update({ layers, documents, background: { activity, fraction, messages } }) {
    Object.assign(this, { layers, documents, isImporting: Boolean(activity) });
    setChildren(
      this.status,
      activity &&
        h("p.meter", {}, h("progress", fraction ? { value: fraction } : {}), `${activity}…`),
      messages.map((message) => h("p.error", {}, message)),
    );
    if (this.hasChanged([layers, documents, this.isImporting])) this.#renderTable();
  }

  #renderTable() {
    const { layers, documents } = this;
    const renderHeading = (layer, index) => {
      const assigned = documents.filter((item) => isAssigned(item, layer));
      const finished = assigned.filter((item) => item.layers[index].finished);
      return [layer, h("span.note", {}, ` ${finished.length}/${assigned.length}`)];
    };
    const renderCell = (item, layer, progress) => {
      const content = renderProgress(progress, isAssigned(item, layer));
      const properties = {
        className: "cell",
        title: `Manage the layer of ${layer} in ${item.name}`,
      };
      return this.isManager
        ? createButton(content, () => this.#manageLayer(item, layer, progress), properties)
        : content;
    };
    const hasUncertainty = documents.some(({ uncertainty }) => uncertainty !== null);
    const renderRow = (item) => [
      h("a", { href: `#/${item.id}` }, item.name),
      item.words.toLocaleString("en"),
      ...(hasUncertainty
        ? [item.uncertainty === null ? "–" : `${Math.round(item.uncertainty * 100)}%`]
        : []),
      ...layers.map((layer, index) => renderCell(item, layer, item.layers[index])),
    ];
    const showMore = () => {
      this.limit *= 3;
      this.#renderTable();
    };
    const headings = [
      "Document",
      "Words",
      ...(hasUncertainty ? ["Uncertainty"] : []),
      ...layers.map(renderHeading),
    ];
    const rows = documents
      .toSorted(COMPARATORS[this.order.value])
      .slice(0, this.limit)
      .map(renderRow);
    setChildren(
      this.table,
      rows.length
        ? createTable(headings, rows)
        : !this.isImporting && h("p.note", {}, "No document is assigned to you."),
      documents.length > this.limit &&
        createButton(`Show more of the ${documents.length}`, showMore, { className: "more" }),
    );
  }

  async #manageLayer({ id, name, assigned, layers }, layer, { modified, finished, excluded }) {
    const path = `documents/${id}`;
    const assignTo = (names) => () => sendCommand("PUT", `${path}/assignment`, {}, names);
    const resetLayer = async () => {
      const text = h(
        "p",
        {},
        `The layer returns to its initial state. Undo, in the page of ${layer}, brings the work back.`,
      );
      if (await promptChoice(`Reset the layer of ${layer}?`, text, [["Reset", true]]))
        await sendCommand("POST", `${path}/reset`, { layer });
    };
    const [isEdited, isAnnotator] = [modified || finished || excluded, layer !== "gold"];
    // The first assignment must not take the document from those who have started it.
    const started = this.layers.filter((user, index) => user !== "gold" && layers[index].modified);
    const keptAnnotators = assigned.length ? assigned : started;
    const choices = [
      isAnnotator &&
        isEdited && [
          excluded ? "Include" : "Exclude",
          () => sendCommand("PUT", `${path}/exclusion`, { layer, excluded: !excluded }),
        ],
      isEdited && ["Reset…", resetLayer],
      isAnnotator &&
        (assigned.includes(layer)
          ? ["Unassign", assignTo(assigned.filter((other) => other !== layer))]
          : ["Assign", assignTo([...keptAnnotators, layer])]),
    ].filter(Boolean);
    const content = [
      h(
        "p",
        {},
        assigned.length
          ? `The document is assigned to ${assigned.join(", ")}.`
          : "The document is open to all annotators until it is assigned.",
      ),
      isAnnotator &&
        isEdited &&
        h(
          "p.note",
          {},
          "An excluded layer is kept, but does not count in agreement, adjudication or retraining.",
        ),
    ];
    const action = await promptChoice(`${layer} · ${name}`, content, choices);
    await action?.();
    await this.refresh();
  }

  async #assignDocuments() {
    const annotatorCount = this.layers.length - 1;
    const percent = h("input", {
      type: "number",
      min: 0,
      max: 100,
      value: annotatorCount > 1 ? 20 : 0,
    });
    const size = h("input", { type: "number", min: 2, max: Math.max(annotatorCount, 2), value: 2 });
    const content = [
      h(
        "p",
        {},
        `Divide ${formatCount(this.documents.length, "document")} among ${formatCount(annotatorCount, "annotator")}, with equal word counts. Everyone keeps the documents that they have worked on.`,
      ),
      h("label.field", {}, "Overlap, % of documents", percent),
      h("label.field", {}, "Annotators on each of those", size),
    ];
    const method = await promptChoice("Assign documents", content, [
      ["Assign", "POST"],
      ["Open all to everyone", "DELETE"],
    ]);
    if (method)
      await sendCommand(method, "assignments", {
        overlap_percent: percent.value || 0,
        overlap_size: size.value || 2,
      });
    await this.refresh();
  }

  async #uploadFiles(input) {
    const [names, errors] = [[], []];
    for (const file of input.files) {
      try {
        if (file.size > MAX_UPLOAD_BYTES) throw new Error(`${file.name} is larger than 100 MB`);
        const body = await file.arrayBuffer();
        await sendRequest(`files?${new URLSearchParams({ name: file.name })}`, {
          method: "PUT",
          body,
        });
        names.push(file.name);
      } catch (error) {
        errors.push(error.message);
      }
    }
    input.value = "";
    if (names.length) await sendCommand("POST", "imports", {}, names);
    showToast([`uploaded ${formatCount(names.length, "file")}`, ...errors].join("; "));
    await this.refresh();
  }
}
