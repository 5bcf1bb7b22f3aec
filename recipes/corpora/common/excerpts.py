"""Make a document of some sentences of a treebank."""

from collections.abc import Iterable

from msgspec.structs import replace

from antecede.document import ROOT, Document, Sentence, Word
from corpora.common.spacing import typed


def excerpt(
    source: Document, sentences: Iterable[Sentence], id: str, language: str, *, retype: bool = False
) -> tuple[Document, dict[int, int]]:
    """Copy sentences with their basic trees, less empty nodes and XPOS. Also map their words."""
    document, moved = Document("", id, language), {ROOT: ROOT}
    tokens = {token.start: token for token in source.multiword_tokens}
    for sentence in sentences:
        written = [i for i in range(sentence.start, sentence.end) if not source.words[i].empty]
        old = sorted({(source.words[i].start, source.words[i].end) for i in written})
        text = source.text[old[0][0] : old[-1][1]]
        new = [(start - old[0][0], end - old[0][0]) for start, end in old]
        if retype:
            text, new = typed([source.text[start:end] for start, end in old])
        document.text += " " if document.text else ""
        places, offset = dict(zip(old, new, strict=True)), len(document.text)
        document.text += text
        first = len(document.words)
        moved.update((index, number) for number, index in enumerate(written, first))
        for index in written:
            word = source.words[index]
            start, end = (offset + at for at in places[word.start, word.end])
            columns = word.lemma, word.upos, None, word.feats, moved[word.head], word.deprel
            document.words.append(Word(word.form, start, end, *columns))
            if token := tokens.get(index):
                bounds = {"start": moved[index], "end": moved[token.end - 1] + 1}
                document.multiword_tokens.append(replace(token, **bounds, feats=None, misc=None))
        document.sentences.append(Sentence(first, len(document.words), sentence.id))
    return document, moved
