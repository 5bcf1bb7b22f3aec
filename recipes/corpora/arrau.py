"""Read the free parts of ARRAU."""

import re
from collections.abc import Iterator
from pathlib import Path

import antecede
from antecede.document import Document
from antecede.document.tree import Tree
from corpora.common.english import clauses, parsed
from corpora.common.links import keep

NAMES = {"function": "gram_fnc"}
VALUES = {
    "mass": "sing",
    "undersp-substance": "generic-yes",
    "undersp-disease": "generic-yes",
}


def _sentences(source: Document) -> list[int]:
    """Part GNOME's headings from their sentences, and join Pear's fragments of speech."""
    forms, starts = [word.form for word in source.words], [s.start for s in source.sentences]
    if source.id.startswith("pear"):
        return [i for i in starts if forms[i][0].isupper() or forms[i] in ("and", "but", "so")]
    kept = source.extra["mmax2"]
    place = {word["id"]: index for index, word in enumerate(kept["words"])}
    ids = [re.findall(r"word_\d+", unit["span"]) for unit in kept["levels"]["unit"]]
    units = [(place[own[0]], place[own[-1]] + 1) for own in ids if own]
    edges = {i for unit in units for i in unit} - {i for a, b in units for i in range(a + 1, b)}
    return starts + [
        i for i in edges - {len(forms)} if forms[i][0].isupper() and forms[i - 1] != "("
    ]


def arrau(root: Path) -> Iterator[Document]:
    """GNOME and Pear. Markables that are `unknown` or `incomplete` become singletons.

    The manual in this release does not define genericity, so we go by the scheme's values and
    their use. Generic are `generic-yes` and the names of substances and diseases, which name kinds.
    Mentions bound by an operator, other underspecified ones and non-referring ones get no label.
    """
    scheme = antecede.load_scheme("antecede")
    for path in sorted((root / "arrau-gnome-pear").glob("*/MMAX/*.mmax")):
        source = antecede.read(path)[0]
        document = parsed(source, source.id.replace("x_", "gnome_"), _sentences(source))
        chains, tree = [entity.mentions for entity in document.entities], Tree(document.words)
        for mention in document.mentions:
            if mention.non_referring and mention.non_referring not in scheme.non_referring:
                mention.non_referring = None
                chains.append([mention])
            given, mention.attributes = mention.attributes, {}
            for name in "gender", "number", "person", "function", "generic":
                value = given.get(NAMES.get(name, name), "")
                if (value := VALUES.get(value, value)) in scheme.attributes[name].values:
                    mention.attributes[name] = value
        for link in document.links:
            if link.kind == "deixis":
                link.antecedents = clauses(tree, link.antecedents, link.anaphor)
            else:
                link.antecedents = [end for end in link.antecedents if end.form != "segment"]
        keep(document, chains, document.links)
        yield document


READERS = {"arrau": arrau}
