"""Read Russian RuCoCo."""

import json
from collections.abc import Iterator
from pathlib import Path

from antecede.document import Document, Entity, Link
from antecede.formats.chains import nearest_earlier
from antecede.formats.from_spans import words_in
from corpora.common.links import points_back
from corpora.common.retokenising import tokenise


def rucoco(root: Path) -> Iterator[Document]:
    """News without sentence breaks. An entity that `includes` others has a split link.

    The anaphor is the entity's first mention, and each antecedent is the nearest earlier mention of
    a part. Upstream's train part keeps the links that point back; its dev part, our test, keeps all
    of them, also those of a coordination to its conjuncts and of a plural to parts named later.
    """
    for path in sorted((root / "ru-rucoco").glob("*/*.json")):
        record, part = json.loads(path.read_text("utf-8")), path.parent.name
        document = Document(record["text"], f"{part}-{path.stem}", "ru")
        chains = record["entities"]
        tokenise(document, (i for spans in chains for span in spans for i in span))
        entities = [
            Entity([document.mention(words_in(document, [span])) for span in spans])
            for spans in chains
        ]
        document.annotate(entities)
        links = [
            Link("split", own[0], [nearest_earlier(entities[p], own[0]) for p in sorted({*parts})])
            for entity, parts in zip(entities, record["includes"], strict=False)
            if parts and (own := entity.mentions)
        ]
        if part == "train":
            links = [link for link in links if points_back(link)]
        document.annotate(entities, links=links)
        yield document


READERS = {"rucoco": rucoco}
