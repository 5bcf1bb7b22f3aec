import re

import pytest

import antecede
from antecede import Entity, Link

_MARK = re.compile(r"\[|\](\w+)")


@pytest.fixture(scope="session")
def marked(resolver):
    """Make a document from "[Ana]a met [Omar]o. [They]t left.", with the model's trees.

    Mentions with the same label are one entity. Each link is a kind, then the labels of its
    anaphor and antecedents; a label in capitals makes a mention of no entity.
    """

    def marked(markup, *links, confidence=None):
        text, done, opened, spans = "", 0, [], []
        for match in _MARK.finditer(markup):
            text, done = text + markup[done : match.start()], match.end()
            if match[1]:
                spans.append((opened.pop(), len(text), match[1]))
            else:
                opened.append(len(text))
        document = resolver((text + markup[done:]).replace("|", ""))
        groups = {}
        for start, end, label in sorted(spans):
            start, end = (at - text[:at].count("|") for at in (start, end))
            words = [i for i, word in enumerate(document.words) if start <= word.start < end]
            groups.setdefault(label, []).append(document.mention(words))
        document.annotate(
            [Entity(own) for label, own in groups.items() if not label.isupper()],
            [own[0] for label, own in groups.items() if label.isupper()],
            [
                Link(kind, groups[anaphor][0], [groups[s][0] for s in sources], [], confidence)
                for kind, anaphor, *sources in map(str.split, links)
            ],
        )
        return document

    return marked


@pytest.fixture(scope="session")
def rewritten(marked):
    return lambda markup, *links, **options: (
        antecede.rewrite(marked(markup, *links), **options).text
    )
