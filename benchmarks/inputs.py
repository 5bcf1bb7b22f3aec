"""What a model is given of a key."""

from antecede import Document


def words_only(document: Document, with_speakers: bool = False) -> Document:
    sentences = [
        [word.form for word in document.words[s.start : s.end] if not word.empty]
        for s in document.sentences
    ]
    speakers = [sentence.speaker if with_speakers else None for sentence in document.sentences]
    return Document.from_words(sentences, speakers=speakers, id=document.id)
