"""Read corefpro: German texts with bridging, and their Russian versions."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import antecede
from antecede.document import Document
from corpora.common.german import drop_prepositions, without_groups
from corpora.common.links import keep
from corpora.common.retokenising import retyped

RELATIONS = {
    "part-whole": "entity-meronomy",
    "set-membership/set-element": "set-member",
    "set-membership/set-subset": "set-subset",
    "entity-att_func/entity-function": "entity-associative",
    "event-attribute": "entity-associative",
    "location-attribute": "entity-associative",
    "other": "other",
    "meronymy/part-whole": "entity-meronomy",
    "meronymy/set-set": "set-subset",
}


def corefpro(part: str, language: str, root: Path) -> Iterator[Document]:
    """One of its three parts, with the same id for a text in each. Groups become split links.

    Bridging and near-identity get GUMBridge's label where one fits, and else none.
    """
    folder = root / "de-ru-corefpro"
    sources = antecede.read(folder / part)
    if "bridging" in part:  # it lacks many sentence breaks, and has the same words
        for source, main in zip(sources, antecede.read(folder / "corpus-main/de"), strict=True):
            source.sentences = main.sentences
    for source in sources:
        chains, links = without_groups(source)
        for link in links:
            link.relations = [RELATIONS[label] for label in link.relations if label in RELATIONS]
        keep(source, chains, links)
        id = Path(source.id).name.removesuffix(language)
        yield drop_prepositions(retyped(source, id, language))


READERS = {
    "corefpro": partial(corefpro, "corpus-bridging-de", "de"),
    "corefpro_de": partial(corefpro, "corpus-main/de", "de"),
    "corefpro_ru": partial(corefpro, "corpus-main/ru", "ru"),
}
