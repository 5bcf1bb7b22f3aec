// Typed text goes to localStorage on every keystroke, as the operation that will save it, and
// stays there until the server has it. So it survives a reload, a closed tab or a lost connection.
import { HttpError, connection, sendEdit, sendRequest } from "./api.js";
import { showToast } from "./dom.js";

export class DraftStore {
  constructor({ project_id: projectId, layer }) {
    this.prefix = `antecede.draft ${projectId} ${layer} `;
  }

  // A draft replaces an earlier one for the same field.
  #getKey(documentId, { mention, name, second_reading: isSecondReading }) {
    return this.prefix + JSON.stringify([documentId, mention, name, isSecondReading]);
  }

  putDraft(documentId, operation) {
    localStorage.setItem(
      this.#getKey(documentId, operation),
      JSON.stringify({ documentId, operation }),
    );
    connection.hasDrafts = true;
  }

  getValue(documentId, field) {
    return JSON.parse(localStorage.getItem(this.#getKey(documentId, field)))?.operation.value;
  }

  listDrafts(documentId) {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
    const drafts = keys.map((key) => ({ key, ...JSON.parse(localStorage.getItem(key)) }));
    return drafts.filter((draft) => documentId === undefined || draft.documentId === documentId);
  }

  // Save the drafts of one document, or of all. One that cannot be saved now stays stored.
  async flushDrafts(documentId, send = sendAtLatestRevision) {
    for (const draft of this.listDrafts(documentId)) {
      const { key, operation } = draft;
      try {
        await sendWithFallback(draft, send);
      } catch (error) {
        if (!(error instanceof HttpError) || error.status === 401) throw error;
        continue;
      }
      if (this.getValue(draft.documentId, operation) === operation.value)
        localStorage.removeItem(key);
    }
    connection.hasDrafts = this.listDrafts(documentId).length > 0;
  }
}

async function sendAtLatestRevision(documentId, operation) {
  const [revision, text_revision] = await sendRequest(`documents/${documentId}/revisions`);
  await sendEdit(documentId, { revision, text_revision, operation });
}

// If the server rejects the text, as it does when its mention was deleted meanwhile, append it
// to the document's comment.
async function sendWithFallback({ documentId, operation }, send) {
  try {
    await send(documentId, operation);
  } catch (error) {
    if (error.status === 409) return send(documentId, operation);
    if (error.status !== 422) throw error;
    await send(documentId, { type: "set_document_comment", value: operation.value, append: true });
    showToast(`${error.message}; what you typed was added to the document's comment`);
  }
}
