// One layer of one document, kept current by the server's patches. A mention stores intervals on
// the document's axis in `at`; its `words` are the indices of the words that overlap them.
const PRONOUN_LENGTH = 5;
const compareByPosition = (a, b) =>
  a.words[0] - b.words[0] || b.words.at(-1) - a.words.at(-1) || b.words.length - a.words.length;

export const createRange = (first, last) =>
  Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
// A bare mention exists only as the end of a link.
export const isBare = (mention) => !mention.entity && !mention.non_referring;

export class Layer {
  rows = new Map();
  issues = new Map();
  sentences = [];
  words = [];

  // Return the pairs of old and new rows.
  applyPatch({ rows, issues, history, revision, text_revision: textRevision }) {
    Object.assign(this, { history, revision, textRevision });
    const changes = Object.entries(rows).map(([key, row]) => {
      const previous = this.rows.get(key);
      if (row) this.rows.set(key, Object.assign(row, { key }));
      else this.rows.delete(key);
      return [previous, row];
    });
    for (const [key, messages] of Object.entries(issues)) {
      if (messages.length) this.issues.set(key, messages);
      else this.issues.delete(key);
    }
    const isRetokenized = changes.flat().some((row) => row?.is === "sentence");
    if (isRetokenized) this.#indexWords();
    this.mentions = this.filterRows("mention");
    for (const mention of this.mentions)
      if (isRetokenized || !mention.words) mention.words = this.toIndices(mention.at);
    this.mentions.sort(compareByPosition);
    this.entities = Map.groupBy(
      this.mentions.filter(({ entity }) => entity),
      ({ entity }) => entity,
    );
    this.quotations = this.filterRows("quotation");
    for (const quotation of this.quotations)
      if (isRetokenized || !quotation.words) quotation.words = this.toIndices(quotation.at);
    this.links = this.filterRows("link");
    this.linksByAnaphor = Map.groupBy(this.links, ({ anaphor }) => anaphor);
    return changes;
  }

  filterRows(type) {
    return [...this.rows.values()].filter((row) => row.is === type);
  }

  #indexWords() {
    this.sentences = this.filterRows("sentence");
    for (const sentence of this.sentences)
      sentence.tokens ??= sentence.words.map(([start, end, text, gap]) => ({
        start,
        end,
        text,
        gap,
        sentence,
      }));
    this.sentences.sort((a, b) => a.tokens[0].start - b.tokens[0].start);
    this.sentences.forEach((sentence, index) => (sentence.index = index));
    this.words = this.sentences.flatMap((sentence) => sentence.tokens);
    this.words.forEach((word, index) => (word.index = index));
  }

  // Return the index of the first word that satisfies the monotonic `predicate`.
  bisectWords(predicate) {
    let [low, high] = [0, this.words.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (predicate(this.words[middle])) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  toIndices(intervals = []) {
    const toRun = ([start, end]) =>
      createRange(
        this.bisectWords((word) => word.end > start),
        this.bisectWords((word) => word.start >= end) - 1,
      );
    return [...new Set(intervals.flatMap(toRun))];
  }

  toIntervals(indices) {
    const intervals = [];
    indices
      .toSorted((a, b) => a - b)
      .forEach((index, position, sorted) => {
        const { start, end } = this.words[index];
        if (sorted[position - 1] === index - 1) intervals.at(-1)[1] = end;
        else intervals.push([start, end]);
      });
    return intervals;
  }

  formatWords(indices) {
    const getSeparator = (word, position) => {
      if (!position) return "";
      if (indices[position - 1] < word.index - 1) return " … ";
      return word === word.sentence.tokens[0] ? " " : word.gap;
    };
    const words = indices.map((index) => this.words[index]);
    return words.map((word, position) => getSeparator(word, position) + word.text).join("");
  }

  formatMention(mention, maxLength = 60) {
    const text = Panel.clipped(this.formatWords(mention.words.slice(0, maxLength)), maxLength);
    return mention.form === "zero" ? `∅ ${text}` : text;
  }

  // The first mention that is capitalised within its sentence, or else longer than a pronoun.
  formatEntity(chain) {
    const candidates = chain.slice(0, 20).filter(({ form }) => form !== "zero");
    const isName = ({ words: [first] }) => {
      const word = this.words[first];
      return /^\p{Lu}\p{L}/u.test(word.text) && word.index > word.sentence.tokens[0].index + 1;
    };
    const isLong = (mention) => this.formatMention(mention).length > PRONOUN_LENGTH;
    const best = candidates.find((mention) => isName(mention) || isLong(mention));
    return this.formatMention(best ?? chain[0], 40);
  }

  formatParticipant(key) {
    return key ? this.formatEntity(this.getChain(this.rows.get(key))) : "unknown";
  }

  getChain(mention) {
    return this.entities.get(mention.entity) ?? [mention];
  }

  getAntecedent(mention) {
    const chain = this.getChain(mention);
    return this.rows.get(mention.antecedent) ?? chain[chain.indexOf(mention) - 1];
  }

  getLinks(anaphor) {
    return this.linksByAnaphor.get(anaphor.key) ?? [];
  }

  // Return the mention at which a mention or link is displayed.
  getOwner(row) {
    return row.is === "link" ? this.rows.get(row.anaphor) : row;
  }

  getSentence(row) {
    return this.words[this.getOwner(row).words[0]].sentence;
  }

  getKind(row) {
    if (row.is === "link") return row.kind;
    if (row.is === "quotation") return "quotation";
    if (row.non_referring) return "non-referring";
    return this.getChain(row)[1] ? "identity" : "singleton";
  }

  // A bare mention is omitted, because it is confirmed with its link.
  listUnconfirmed() {
    return [
      ...this.mentions.filter((mention) => !isBare(mention)),
      ...this.links,
      ...this.quotations,
    ].filter(({ state }) => state);
  }

  listSuggestions() {
    return this.listUnconfirmed().filter(({ state }) => state === "suggested");
  }
}
