"""The `html` format: one page with the text, entities and links of each document."""

from collections import Counter
from collections.abc import Iterable, Iterator

from jinja2 import Environment, PackageLoader

from antecede.document import Document
from antecede.formats.wording import HEADINGS
from antecede.viewer.cast import BIN_COUNT, list_cast, list_speaker_pairs
from antecede.viewer.markup import render_text
from antecede.viewer.page_data import serialize_links, serialize_mention, serialize_quotation

_GOLDEN_ANGLE = 137.5  # degrees; keeps the hues of successive entities far apart


def write(documents: Iterable[Document]) -> Iterator[str]:
    environment = Environment(loader=PackageLoader("antecede.viewer"), autoescape=True)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment.get_template("viewer.html").generate(
        documents=map(_build_context, documents)
    )


def _build_context(document: Document) -> dict[str, object]:
    chains = sorted(
        (entity for entity in document.entities if len(entity.mentions) > 1),
        key=lambda entity: -len(entity.mentions),
    )
    hues = {
        entity.id: round(210 + rank * _GOLDEN_ANGLE) % 360 for rank, entity in enumerate(chains)
    }
    names = {entity.id: entity.name for entity in document.entities}
    cast, pairs = list_cast(document), list_speaker_pairs(document)
    links = serialize_links(document)
    counts = Counter(link["kind"] for link in links)
    counts["non-referring"] = sum(bool(mention.non_referring) for mention in document.mentions)
    return {
        "document": document,
        "text": render_text(document, hues, names),
        "names": names,
        "cast": cast,
        "pairs": pairs,
        "bin_count": BIN_COUNT,
        "chains": chains,
        "singletons": [entity for entity in document.entities if len(entity.mentions) == 1],
        "hues": hues,
        "kinds": [(kind, name, counts[kind]) for kind, name in HEADINGS.items() if counts[kind]],
        "data": {
            "mentions": list(map(serialize_mention, document.mentions)),
            "links": links,
            "quotations": [serialize_quotation(item, names) for item in document.quotations],
            "pairs": [pair.quotation_ids for pair in pairs],
            "binStarts": {member.entity.id: member.first_mention_ids for member in cast},
        },
    }
