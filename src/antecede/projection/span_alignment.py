"""Find the target span of each source mention."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from antecede.document import Document, Mention, MentionForm, tree_head
from antecede.document.editing import bare_ends
from antecede.document.words import runs_of
from antecede.projection.candidates import (
    NO_ROLE,
    AlignablePhrase,
    convert_to_phrase,
    find_head,
    iter_candidates,
)
from antecede.projection.encoded_document import EncodedDocument
from antecede.projection.phrase_scoring import MIN_PHRASE_SCORE, score_phrase_pairs
from antecede.projection.sentence_alignment import Bead
from antecede.projection.word_alignment import WordAlignment
from antecede.resolvers.phrases.nouns import minimal_span

_SENTENCE_UNALIGNED = "its sentence has no counterpart"
_PHRASE_UNALIGNED = "no phrase in the translated sentence matches it"
_SPAN_CONFLICT = "its counterpart belongs to another mention, or crosses one"
_WORDS_UNALIGNED = "too few of its words have a counterpart"
_MIN_ALIGNED_FRACTION = 0.3  # of a segment's words
_NON_CONNECTIVE_TAGS = frozenset(("NOUN", "PROPN", "VERB", "AUX", "PUNCT"))


class SpanAlignment:
    def __init__(
        self,
        annotated: Document,
        source: EncodedDocument,
        target: EncodedDocument,
        word_alignment: WordAlignment,
    ) -> None:
        self.source, self.target, self.word_alignment = source, target, word_alignment
        self.aligned: dict[Mention, Mention] = {}
        """The target mention of each aligned source mention, without entity or attributes."""
        self.unaligned: dict[Mention, str] = {}
        """The reason why each other source mention was not aligned."""
        self.zero_roles: dict[Mention, int] = {}
        """The role of each new zero, which is anchored on its governor until it gets a node."""
        self._link_only_mentions = bare_ends(annotated)  # these may overlap any other mention
        self._connectives = {k.anaphor for k in annotated.links if k.kind == "connective"}
        self._reserved_by_word: dict[int, list[AlignablePhrase]] = defaultdict(list)
        tokens = target.document.multiword_tokens
        self._multiword_indices = {i for token in tokens for i in range(token.start, token.end)}
        self._align_mentions(annotated.mentions)

    def _align_mentions(self, mentions: list[Mention]) -> None:
        beads = list(self.word_alignment.cosines_by_bead)
        phrases_by_bead: dict[Bead, dict[Mention, AlignablePhrase]] = defaultdict(dict)
        segments = []
        for mention in mentions:
            phrase = convert_to_phrase(self.source, mention)
            head = phrase.head if phrase else find_head(self.source, mention)
            bead_index = bisect_right(beads, head, key=lambda bead: bead[0].start) - 1
            if bead_index < 0 or head not in beads[bead_index][0]:
                self.unaligned[mention] = _SENTENCE_UNALIGNED
            elif phrase and mention not in self._connectives:
                phrases_by_bead[beads[bead_index]][mention] = phrase
            else:
                segments.append(mention)
        candidates = sorted(iter_candidates(self.target), key=lambda phrase: phrase.head)
        heads = [candidate.head for candidate in candidates]
        for bead, phrases in phrases_by_bead.items():
            start, stop = (bisect_left(heads, index) for index in (bead[1].start, bead[1].stop))
            self._align_phrases(bead, phrases, candidates[start:stop])
        for mention in segments:
            self._align_segment(mention)

    def _align_phrases(
        self, bead: Bead, phrases: dict[Mention, AlignablePhrase], candidates: list[AlignablePhrase]
    ) -> None:
        """Match phrases to candidates greedily, by descending score."""
        mentions = list(phrases)
        self.unaligned |= dict.fromkeys(mentions, _PHRASE_UNALIGNED)
        if not candidates:
            return
        scores = score_phrase_pairs(self.word_alignment, bead, list(phrases.values()), candidates)
        pairs = np.argwhere(scores >= MIN_PHRASE_SCORE)
        for row, column in pairs[np.argsort(-scores[*pairs.T], kind="stable")].tolist():
            mention, candidate = mentions[row], candidates[column]
            if mention in self.aligned:
                continue
            self.unaligned[mention] = _SPAN_CONFLICT
            may_overlap = candidate.words and mention in self._link_only_mentions
            if may_overlap or self.reserve_phrase(candidate):
                del self.unaligned[mention]
                self.aligned[mention] = self.build_mention(candidate)

    def reserve_phrase(self, phrase: AlignablePhrase) -> bool:
        """Reserve `phrase` and return True, unless it equals or crosses a reserved phrase."""
        indices = phrase.words or (phrase.head,)
        for reserved in self._reserved_by_word[indices[0]] + self._reserved_by_word[indices[-1]]:
            words, other = set(phrase.words), set(reserved.words)
            is_equal = words == other and (bool(words) or phrase.role == reserved.role)
            if is_equal or (words & other and words - other and other - words):
                return False
        for index in indices:
            self._reserved_by_word[index].append(phrase)
        return True

    def build_mention(self, phrase: AlignablePhrase) -> Mention:
        """Build a zero, clitic or nominal mention of the target."""
        target, head = self.target, phrase.head
        if not phrase.words:
            zero = Mention(target.document, (head,), head, "zero")
            self.zero_roles[zero] = phrase.role
            return zero
        has_clitic_form = target.document.words[head].form.lower() in target.language.clitics
        if has_clitic_form and phrase.words == (head,) and head in self._multiword_indices:
            return Mention(target.document, phrase.words, head, "clitic")
        minimal = minimal_span(target.tree, phrase.words, head)
        return Mention(target.document, phrase.words, head, minimal=minimal)

    def _align_segment(self, mention: Mention) -> None:
        """Align a clause, verb phrase or connective through the word alignment."""
        source_to_target, words = self.word_alignment.source_to_target, self.target.document.words
        indices = [i for i in mention.words if self.source.document.words[i].upos != "PUNCT"]
        projected = sorted(source_to_target[i] for i in indices if i in source_to_target)
        if mention in self._connectives:
            function_words = [i for i in projected if words[i].upos not in _NON_CONNECTIVE_TAGS]
            # Keep the noun of "zum Beispiel", but treat a non-adjacent one as an alignment error.
            if not function_words or len(runs_of(projected)) != 1:
                projected = function_words
        if not projected or len(projected) < _MIN_ALIGNED_FRACTION * len(indices):
            self.unaligned[mention] = _WORDS_UNALIGNED
            return
        expand = mention not in self._connectives and len(indices) > 1
        span = tuple(self._expand_span(projected, len(mention.spans) > 1) if expand else projected)
        head = tree_head(words, span)
        form: MentionForm = "segment" if mention.form in ("zero", "clitic") else mention.form
        may_overlap = mention in self._link_only_mentions or form != "nominal"
        if may_overlap or self.reserve_phrase(AlignablePhrase(span, head, None, NO_ROLE, False)):
            self.aligned[mention] = Mention(self.target.document, span, head, form)
        else:
            self.unaligned[mention] = _SPAN_CONFLICT

    def _expand_span(self, projected: list[int], allow_gaps: bool) -> Sequence[int]:
        """Add the unaligned dependents of `projected`, and drop distant outliers at both ends."""
        tree, target_to_source = self.target.tree, self.word_alignment.target_to_source
        indices = list(projected)
        for index in indices:
            indices += [i for i in tree.children(index) if i not in target_to_source]
        runs = runs_of(sorted(tree.trimmed(sorted(indices))))
        while runs[1:] and runs[1][0] - runs[0][1] > 3 * (runs[0][1] - runs[0][0] + 1):
            del runs[0]
        while runs[1:] and runs[-1][0] - runs[-2][1] > 3 * (runs[-1][1] - runs[-1][0] + 1):
            del runs[-1]
        span = list(range(runs[0][0], runs[0][1] + 1))
        for first, last in runs[1:]:
            gap = range(span[-1] + 1, first)
            gap_is_aligned = any(
                i in target_to_source and tree.words[i].upos != "PUNCT" for i in gap
            )
            span += range(first if allow_gaps and gap_is_aligned else gap.start, last + 1)
        return tree.trimmed(span)
