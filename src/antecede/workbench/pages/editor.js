// The page for one document. User actions are queued: each runs after the previous one is saved.
import { setFinished } from "./actions.js";
import { Adjudication } from "./adjudication.js";
import { HttpError, connection, sendEdit, sendRequest, startPolling, tryRequest } from "./api.js";
import { showHelp } from "./commands.js";
import { createButton, h, setChildren, showBanner, showToast } from "./dom.js";
import { SuggestionFilter } from "./filter.js";
import { createIdentityBadge, formatUser } from "./identity.js";
import { Inspector } from "./inspector.js";
import { CommandDispatcher } from "./keyboard.js";
import { Layer } from "./layer.js";
import { attachPointerHandlers } from "./pointer.js";
import { Selection } from "./selection.js";
import { Sidebar } from "./sidebar.js";
import { TextView } from "./text_view.js";

const AUTOSAVE_DELAY_MS = 800;
const POLL_INTERVAL_MS = 2000;
const POLL_TIMEOUT_MS = 5000;

export class Editor {
  #queue = Promise.resolve();
  #queuedCount = 0;
  #autosaveTimer = null;
  #hasFailedEdit = false;
  layer = new Layer();
  selection = new Selection(this.layer);
  picker = null; // set while the user chooses the other end of a link, or a span

  constructor(session, documentId, state, drafts, signal) {
    Object.assign(this, { documentId, drafts, signal, scheme: session.scheme });
    this.dispatcher = new CommandDispatcher(this);
    this.filter = new SuggestionFilter(this);
    this.view = new TextView(this.layer, this.filter, state.language);
    this.adjudication = session.layer === "gold" ? new Adjudication(this) : null;
    this.inspector = new Inspector(this);
    this.sidebar = new Sidebar(this);
    this.scroller = h("main", {}, this.view.root);
    this.view.observeViewport(this.scroller);
    this.root = h(
      this.adjudication ? ".editor.sidebar-open" : ".editor",
      {},
      this.#createHeader(session, state.name),
      this.sidebar.root,
      h(".workspace", {}, this.filter.root, this.scroller),
      this.inspector.root,
      this.dispatcher.bar,
    );
    setChildren(document.getElementById("app"), this.root);
    this.#receivePatch(state);
    this.focusText();
    attachPointerHandlers(this);
    document.addEventListener("visibilitychange", () => this.flushDrafts(), { signal });
    startPolling(signal, POLL_INTERVAL_MS, () => this.#checkRevisions());
  }

  #createHeader(session, name) {
    document.title = `${formatUser(session.layer)} · ${name} · antecede`;
    const createStepButton = (direction, label) =>
      this.createButton(label, () => this.applyEdit({ type: "step_history", direction }), {
        repeatable: true,
      });
    const onchange = ({ target: { checked } }) => this.enqueue(() => setFinished(this, checked));
    this.controls = {
      undo: createStepButton("undo", "Undo"),
      redo: createStepButton("redo", "Redo"),
      finished: h("input", { type: "checkbox", onchange }),
      saveState: h("span.save-state", { role: "status" }),
    };
    const { undo, redo, finished, saveState } = this.controls;
    const toggleSidebar = () => this.root.classList.toggle("sidebar-open");
    return h(
      "header",
      {},
      createButton("☰", toggleSidebar, {
        className: "sidebar-toggle",
        ariaLabel: "Show or hide the lists",
        repeatable: true,
      }),
      h("a", { href: "#/" }, session.project),
      h("span.note", {}, "/"),
      h("h1", { title: name }, name),
      createIdentityBadge(session, "Adjudicator: gold layer"),
      saveState,
      undo,
      redo,
      h("label", {}, finished, "Finished"),
      this.createButton(["Keys", h("kbd", {}, "?")], () => showHelp(this), { className: "keys" }),
    );
  }

  focusText() {
    this.view.text.focus({ preventScroll: true });
  }

  // The button queues `action`, and returns the keyboard focus to the text.
  createButton(label, action, properties) {
    const handleClick = () => {
      this.focusText();
      this.enqueue(action);
    };
    return createButton(label, handleClick, properties);
  }

  enqueue(action) {
    if (connection.isLost) action = () => showToast("editing is paused until the server is back");
    this.root.ariaBusy = ++this.#queuedCount > 0;
    const getPosition = () => [this.selection.key, this.selection.word].join();
    const runAction = async () => {
      const position = getPosition();
      try {
        if (!this.signal.aborted) await action();
      } finally {
        this.render(position !== getPosition());
        this.root.ariaBusy = --this.#queuedCount > 0;
      }
    };
    // A rejection reaches the handler in main.js, without ending the queue.
    this.#queue = this.#queue.then(runAction).catch((error) => void Promise.reject(error));
    return this.#queue;
  }

  async #sendOperation(operation) {
    const { revision, textRevision } = this.layer;
    this.controls.saveState.textContent = "Saving…";
    try {
      const patch = await sendEdit(this.documentId, {
        revision,
        text_revision: textRevision,
        operation,
      });
      this.#hasFailedEdit = false;
      if (patch.stale) await this.#reloadDocument();
      else this.#receivePatch(patch);
      return patch;
    } catch (error) {
      if (error.status === 409) await this.#reloadDocument();
      throw error;
    }
  }

  // Return the patch, or undefined if the server rejected the edit.
  async applyEdit(operation) {
    const { layer, selection } = this;
    try {
      const patch = await this.#sendOperation(operation);
      const rows = Object.values(patch.rows).filter((row) => ["mention", "link"].includes(row?.is));
      const showsChange = operation.type === "step_history" && !rows.includes(selection.mention);
      selection.selectMention(
        layer.rows.get(showsChange ? (rows[0]?.anaphor ?? rows[0]?.key) : patch.focus),
      );
      if (patch.notice) showToast(patch.notice);
      if (document.getElementById("banner").matches(".warning")) showBanner(null);
      return patch;
    } catch (error) {
      if (!(error instanceof HttpError) || error.status === 401) throw error;
      if (error.status === 422) {
        showToast(error.message);
        return void (await this.#checkRevisions(true));
      }
      this.#hasFailedEdit = true;
      const suffix = error.status === 409 ? " The latest version is now shown." : "";
      const dismiss = this.createButton("Dismiss", () => {
        this.#hasFailedEdit = false;
        showBanner(null);
      });
      showBanner("warning", `Your last edit was not saved: ${error.message}.${suffix}`, dismiss);
    }
  }

  // Store typed text at once, and send it when the typing pauses.
  saveDraft(operation) {
    this.drafts.putDraft(this.documentId, operation);
    this.#renderSaveState();
    clearTimeout(this.#autosaveTimer);
    this.#autosaveTimer = setTimeout(() => this.flushDrafts(), AUTOSAVE_DELAY_MS);
  }

  flushDrafts() {
    clearTimeout(this.#autosaveTimer);
    this.#autosaveTimer = null;
    if (connection.isLost || !connection.hasDrafts) return;
    this.enqueue(() =>
      this.drafts.flushDrafts(this.documentId, (_, operation) => this.#sendOperation(operation)),
    );
  }

  // Detect a lost connection, edits from elsewhere, and words that others split or joined.
  async #checkRevisions(isQueued) {
    const { layer } = this;
    const signal = AbortSignal.timeout(POLL_TIMEOUT_MS);
    const revisions = await tryRequest(`documents/${this.documentId}/revisions`, { signal });
    if (!revisions || this.signal.aborted || (this.#queuedCount && !isQueued)) return;
    const [revision, textRevision] = revisions;
    if (revision > layer.revision)
      showToast("loaded changes from another tab, the manager or a new model");
    if (revision > layer.revision || textRevision > layer.textRevision)
      await (isQueued ? this.#reloadDocument() : this.enqueue(() => this.#reloadDocument()));
    if (!this.#autosaveTimer) this.flushDrafts();
  }

  async #reloadDocument() {
    const state = await sendRequest(`documents/${this.documentId}`);
    const isSameSentence = (previous, row) =>
      previous.is === "sentence" && JSON.stringify(previous.words) === JSON.stringify(row?.words);
    for (const [key, previous] of this.layer.rows) {
      if (isSameSentence(previous, state.rows[key])) delete state.rows[key];
      else state.rows[key] ??= null;
    }
    this.layer.issues.clear();
    this.picker = null; // its word indices may be stale
    this.#receivePatch(state);
  }

  #receivePatch(patch) {
    const { layer, selection, view } = this;
    const positions = [selection.anchor, selection.word].map(
      (index) => layer.words[index]?.start ?? 0,
    );
    view.activeLinks = [];
    view.applyChanges(layer.applyPatch(patch));
    const { mention } = selection;
    selection.selectWords(
      ...positions.map((position) => layer.bisectWords((word) => word.end > position)),
    );
    selection.selectMention(mention);
    this.filter.render();
    if (!this.#queuedCount) this.render();
    this.sidebar.scheduleRender();
    this.adjudication?.reloadReport(patch.rows);
  }

  // Let the user choose a target. `onPick` receives it as an operation's target and as word indices.
  startPick(prompt, options, onPick) {
    const { selection, layer } = this;
    const source = { key: selection.key, words: selection.words };
    this.picker = { prompt, onPick, source, ...options };
    if (options.sentence)
      selection.selectSentence(layer.sentences[Math.max(selection.sentence.index - 1, 0)]);
    else if (options.words) selection.selectWords(source.words.at(-1));
    else selection.moveByMention(-1);
  }

  async completePick() {
    const { picker, selection } = this;
    if (!picker) return;
    if (!picker.repeat) this.picker = null;
    const { word, key } = selection;
    const succeeded = await picker.onPick(selection.target, selection.words);
    if (picker.repeat) selection.selectWords(word);
    if (picker.repeat || !succeeded)
      selection.selectMention(this.layer.rows.get(picker.repeat ? key : picker.source.key));
  }

  cancelPick() {
    const source = this.picker?.source;
    this.picker = null;
    this.selection.selectWords(source?.words[0] ?? this.selection.word);
    this.selection.selectMention(this.layer.rows.get(source?.key));
  }

  #renderSaveState() {
    const isSaved = !this.#hasFailedEdit && !connection.hasDrafts;
    const unsaved = this.#hasFailedEdit ? "Not saved" : "Not saved yet";
    this.controls.saveState.textContent = isSaved ? "Saved" : unsaved;
  }

  render(scrollToSelection) {
    const { layer, selection, view, picker, controls } = this;
    const { mention } = selection;
    const source = layer.rows.get(picker?.source.key);
    if (!layer.words.length || this.signal.aborted) return;
    view.highlightWords("selected", mention ? [] : selection.words);
    view.highlightWords("minimal", layer.toIndices((source ?? mention)?.minimal));
    view.highlightMentions("current", [mention]);
    view.highlightMentions("source", [source]);
    view.highlightMentions("lit", mention ? layer.getChain(mention) : []);
    this.inspector.render(source ?? mention);
    this.dispatcher.render();
    this.#renderSaveState();
    this.root.classList.toggle("picking", Boolean(picker));
    controls.finished.checked = layer.rows.get("status")?.finished ?? false;
    for (const direction of ["undo", "redo"])
      controls[direction].disabled = !layer.history[direction];
    if (scrollToSelection) this.#scrollIntoView(layer.words[selection.word].element);
    view.activateMention(source ?? mention);
  }

  #scrollIntoView(element) {
    const [box, viewport] = [element, this.scroller].map((item) => item.getBoundingClientRect());
    if (box.top < viewport.top + 20 || box.bottom > viewport.bottom - 20)
      element.scrollIntoView({ block: "center" });
  }
}
