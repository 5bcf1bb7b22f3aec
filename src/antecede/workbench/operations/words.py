"""The operations that split and join words and sentences. They change no layer."""

import unicodedata
from itertools import accumulate, pairwise

from msgspec.structs import replace

from antecede.document import ROOT, MultiwordToken, Word, tree_head
from antecede.workbench.operations.base import Operation
from antecede.workbench.operations.context import require
from antecede.workbench.storage.rows import Changes, Interval, PositionedWord, SentenceRow
from antecede.workbench.storage.text import SharedText, get_sentence_key, measure_width

_Replacement = tuple[list[SentenceRow], list[SentenceRow]]
"""The sentences to delete, and the sentences to insert."""


class TextOperation(Operation):
    position: float
    """A position inside the interval of the word to operate on."""

    def compute_changes(self, text: SharedText) -> Changes:
        require(text.words, "this document has no words")
        index = text.find_word(self.position)
        old, new = self.replace_sentences(text, index, text.find_sentence(index))
        rows = {get_sentence_key(row): _refresh_derived_fields(row, text) for row in new}
        return {**dict.fromkeys(map(get_sentence_key, old)), **rows}

    def replace_sentences(self, text: SharedText, index: int, sentence_index: int) -> _Replacement:
        raise NotImplementedError


def _find_token(text: SharedText, index: int) -> MultiwordToken | None:
    return next((token for token in text.tokens if token.start <= index < token.end), None)


def _filter_misc(misc: str | None, spacing: bool) -> str | None:
    """Return the spacing items of CoNLL-U's MISC (token level), or the others (word level)."""
    items = (misc or "").split("|")
    return "|".join(item for item in items if item.startswith("Space") == spacing) or None


def _replace_words(row: SentenceRow, at: Interval, words: list[PositionedWord]) -> SentenceRow:
    kept = [word for word in row.words if not at[0] <= word.at[0] < at[1]]
    return replace(row, words=sorted([*kept, *words], key=lambda word: word.at))


class SplitWord(TextOperation):
    """If `parts` do not spell the word, as in *da me lo*, each spans the whole of its text."""

    parts: list[str]

    def replace_sentences(self, text: SharedText, index: int, sentence_index: int) -> _Replacement:
        row, old = text.sorted_rows[sentence_index], text.positioned[index]
        parts = " ".join(self.parts).split()
        word, (low, high) = old.word, old.at
        require(not word.empty, "an empty node cannot be split")
        require(1 < len(parts) <= 20, "give from 2 to 20 parts, with spaces between them")
        cuts_grapheme = (
            unicodedata.category(p[0])[0] == "M" or "\u200d" in p[0] + p[-1] for p in parts
        )
        require(not any(cuts_grapheme), "that would cut a letter or an emoji in two")
        surface, token = text.header.text[word.start : word.end], _find_token(text, index)
        is_exact = "".join(parts) == "".join(surface.split())
        is_token = not token and (not is_exact or surface.isalpha())
        sizes = list(accumulate(map(measure_width, parts), initial=0))
        boundaries = [*(low + (high - low) * size / sizes[-1] for size in sizes[:-1]), high]
        require(all(a < b for a, b in pairwise(boundaries)), "this word has been split too often")
        in_tree = old.head is not None or word.head is not None
        words: list[PositionedWord] = []
        end = word.start
        for part, at in zip(parts, pairwise(boundaries), strict=True):
            start = text.header.text.find(part[0], end) if is_exact else word.start
            end = _skip_characters(text.header.text, start, len(part)) if is_exact else word.end
            if words:
                new = Word(part, start, end, deprel="dep" if in_tree else None)
                words.append(PositionedWord(at, new, low if in_tree else None))
            else:
                new = replace(
                    word, form=part, end=end, lemma=None, misc=_filter_misc(word.misc, False)
                )
                words.append(PositionedWord(at, new, old.head))
        if not token and not is_token and "conllu" in text.header.extra:
            for item, following in zip(words, [*words[1:], None], strict=True):
                spacing = _filter_misc(word.misc, True)
                if following:
                    spacing = "SpaceAfter=No" if following.word.start == item.word.end else None
                item.word.misc = "|".join(filter(None, [item.word.misc, spacing])) or None
        new_token = old.at, MultiwordToken(0, 0, word.form, misc=_filter_misc(word.misc, True))
        tokens = sorted([*row.tokens, *[new_token] * is_token], key=lambda pair: pair[0])
        return [row], [replace(_replace_words(row, old.at, words), tokens=tokens)]


def _skip_characters(text: str, offset: int, character_count: int) -> int:
    while character_count:
        character_count, offset = character_count - (not text[offset].isspace()), offset + 1
    return offset


class JoinWords(TextOperation):
    """Join a word and the next. The words of a multiword token join all at once."""

    def replace_sentences(self, text: SharedText, index: int, sentence_index: int) -> _Replacement:
        row = text.sorted_rows[sentence_index]
        require(index + 1 < text.sentences[sentence_index].end, "join the sentences first")
        left, right = _find_token(text, index), _find_token(text, index + 1)
        indices = range(left.start if left else index, right.end if right else index + 2)
        require(not any(text.words[i].empty for i in indices), "an empty node cannot be joined")
        head_word, last = text.positioned[tree_head(text.words, indices)], text.words[indices[-1]]
        start, at = text.words[indices[0]].start, (text.starts[indices[0]], text.ends[indices[-1]])
        form = " ".join(text.header.text[start : last.end].split())
        misc = filter(
            None,
            [_filter_misc(head_word.word.misc, False), _filter_misc((right or last).misc, True)],
        )
        word = replace(head_word.word, form=form, start=start, end=last.end, lemma=None)
        word.misc = "|".join(misc) or None
        tokens = [pair for pair in row.tokens if not at[0] <= pair[0][0] < at[1]]
        return [row], [
            replace(
                _replace_words(row, at, [PositionedWord(at, word, head_word.head)]), tokens=tokens
            )
        ]


class ToggleSentenceBreak(TextOperation):
    """Start a sentence at the word or, if one starts there, join it to the previous sentence."""

    def replace_sentences(self, text: SharedText, index: int, sentence_index: int) -> _Replacement:
        row, split_index = (
            text.sorted_rows[sentence_index],
            index - text.sentences[sentence_index].start,
        )
        if not split_index:
            require(sentence_index, "no sentence comes before this one")
            first = text.sorted_rows[sentence_index - 1]
            joined = SentenceRow(first.sentence, first.words + row.words, first.tokens + row.tokens)
            return [first, row], [_repair_tree(joined)]
        token, position = _find_token(text, index), text.starts[index]
        require(not token or token.start == index, "a sentence cannot begin inside a word")
        original = row.sentence
        name, comments = (
            original.id and f"{original.id}-{position:.0f}",
            original.comments and ["# text = "],
        )
        halves = [
            SentenceRow(
                original, row.words[:split_index], [t for t in row.tokens if t[0][0] < position]
            ),
            SentenceRow(
                replace(original, id=name, comments=comments),
                row.words[split_index:],
                [t for t in row.tokens if t[0][0] >= position],
            ),
        ]
        return [row], list(map(_repair_tree, halves))


def _repair_tree(row: SentenceRow) -> SentenceRow:
    """Of the words whose head is outside the sentence, make one the root and attach the rest."""
    low, high = row.words[0].at[0], row.words[-1].at[1]

    def needs_head(item: PositionedWord) -> bool:
        outside = item.head is not None and not low <= item.head < high
        return not item.word.empty and (outside or item.word.head == ROOT)

    roots = sorted(filter(needs_head, row.words), key=lambda item: item.word.head != ROOT)

    def attach_word(item: PositionedWord) -> PositionedWord:
        if item is roots[0]:
            return PositionedWord(item.at, replace(item.word, head=ROOT, deprel="root"))
        label = "parataxis" if item.word.head == ROOT else item.word.deprel
        return PositionedWord(item.at, replace(item.word, head=None, deprel=label), roots[0].at[0])

    return replace(
        row, words=[attach_word(item) if needs_head(item) else item for item in row.words]
    )


def _refresh_derived_fields(row: SentenceRow, text: SharedText) -> SentenceRow:
    """Clear the enhanced dependencies, whose word ids are stale, and update `# text`."""
    words = [replace(item, word=replace(item.word, deps=None)) for item in row.words]
    surface = " ".join(text.header.text[words[0].word.start : words[-1].word.end].split())
    comments = row.sentence.comments and [
        f"# text = {surface}" if line.startswith("# text =") else line
        for line in row.sentence.comments
    ]
    return replace(row, words=words, sentence=replace(row.sentence, comments=comments))
