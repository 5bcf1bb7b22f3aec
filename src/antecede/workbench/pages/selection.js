// The selected mention or, if there is none, the words from `anchor` to `word`.
import { createRange, isBare } from "./layer.js";

export class Selection {
  anchor = 0;
  word = 0;
  key = null;

  constructor(layer) {
    this.layer = layer;
  }

  get mention() {
    return this.layer.rows.get(this.key);
  }

  get words() {
    return (
      this.mention?.words ??
      createRange(Math.min(this.anchor, this.word), Math.max(this.anchor, this.word))
    );
  }

  get sentence() {
    return this.layer.words[this.word].sentence;
  }

  // The selection in the form that an operation takes.
  get target() {
    return this.mention?.key ?? this.layer.toIntervals(this.words);
  }

  selectWords(anchor, word = anchor) {
    const clamp = (index) => Math.max(0, Math.min(index, this.layer.words.length - 1));
    Object.assign(this, { key: null, anchor: clamp(anchor), word: clamp(word) });
  }

  selectSentence({ tokens }) {
    this.selectWords(tokens[0].index, tokens.at(-1).index);
  }

  selectMention(mention) {
    if (!mention) return;
    if (!mention.words.includes(this.word)) this.word = mention.words[0];
    Object.assign(this, { key: mention.key, anchor: this.word });
  }

  moveByWord(step, extend) {
    this.selectWords(extend ? this.anchor : this.word + step, this.word + step);
  }

  moveBySentence(step, extend) {
    const getBoundary = ({ tokens }) => tokens.at(extend && step > 0 ? -1 : 0).index;
    const { sentence } = this;
    const staysInSentence = Math.sign(getBoundary(sentence) - this.word) === step;
    const word = getBoundary(
      (!staysInSentence && this.layer.sentences[sentence.index + step]) || sentence,
    );
    this.selectWords(extend ? this.anchor : word, word);
  }

  moveByMention(step) {
    const { layer } = this;
    const current = layer.mentions.indexOf(this.mention);
    const isCandidate = (mention, index) => {
      const offset = current < 0 ? mention.words[0] - this.word + 0.5 : index - current;
      return offset * step > 0 && (!isBare(mention) || layer.linksByAnaphor.has(mention.key));
    };
    this.selectMention(layer.mentions[step > 0 ? "find" : "findLast"](isCandidate));
  }

  moveInChain(step) {
    const chain = this.layer.getChain(this.mention);
    this.selectMention(chain.at((chain.indexOf(this.mention) + step) % chain.length));
  }

  // Select the next enclosing mention and, after the outermost, the word itself.
  expandOutwards() {
    const enclosing = this.layer.mentions.filter(({ words }) => words.includes(this.word));
    enclosing.reverse().sort((a, b) => isBare(a) - isBare(b) || a.words.length - b.words.length);
    const next = enclosing[enclosing.indexOf(this.mention) + 1];
    if (next) this.selectMention(next);
    else this.selectWords(this.word);
  }
}
