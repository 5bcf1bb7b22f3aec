"""How links are put to a person, on the terminal and in the viewer."""

from antecede.document import Link, Reading

HEADINGS = {
    "bridging": "Bridging",
    "near-identity": "Near identity",
    "split": "Split antecedents",
    "deixis": "Discourse deixis",
    "sense": "Sense anaphora",
    "ellipsis": "Ellipsis",
    "connective": "Connectives",
    "alternative": "Second readings",
    "non-referring": "Non-referring",
}
"""The kinds of link and their neighbours, in the order in which they are shown."""


def shortened(text: str, width: int = 70) -> str:
    """One line, with the middle of a long text left out, between words where it has any."""
    text = " ".join(text.split())
    if len(text) <= width:
        return text
    start = text[: width * 3 // 5]
    start = start.rpartition(" ")[0] or start
    end = text[len(start) + 2 - width :].partition(" ")[2]
    return f"{start.rstrip(' …')} … {end.lstrip('… ')}".rstrip()


def is_local(link: Link) -> bool:
    """A connective that stays in its sentence, as most *and*s do, tells a reader little."""
    own = link.anaphor.sentence
    return link.kind == "connective" and all(m.sentence == own for m in link.antecedents)


def reading_facts(reading: Reading) -> list[str]:
    return [*filter(None, [reading.non_referring]), *reading.attributes.values()]
