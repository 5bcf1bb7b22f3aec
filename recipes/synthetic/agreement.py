"""Short generated texts in which gender, number or a name alone decides the antecedent.

Corpora have few cases that salience does not already decide, so a small network leans on salience.
The templates are model-written. The names and genders are counted from GAP's training part.
"""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

from corpora.common.english import from_spans
from corpora.common.files import manifest

import antecede
from antecede.document import Document, Link
from synthetic import kind_templates, name_templates

# In braces: A and B are people of different genders, P both of them, T a thing and S things.
# After the dot: subject, object or possessive pronoun, or "again" for the name or a definite.
# In brackets: any other mention.
OPENINGS = [
    *(
        f"{{A}} {verb} {{B}}"
        for verb in ["met", "called", "visited", "helped", "hired", "invited", "followed"]
    ),
    *(f"{{A}} {verb} {{B}}" for verb in ["wrote to", "works with", "waited for", "ran into"]),
    *(
        f"{{A}} {verb} {{B}} {{T}}"
        for verb in ["gave", "sent", "sold", "lent", "showed", "offered"]
    ),
    *(f"{{A}} {verb} {{S}} for {{B}}" for verb in ["ordered", "found", "made", "packed", "chose"]),
    "{A} borrowed {T} from {B}",
    "{A} put {S} next to {T}",
    "{T} reminded {A} of {B}",
    "{B} was interviewed by {A}",
    "According to {A}, {B} lost {S}",
    "{A} asked {B} about {T} and waited",
    "When {A} arrived, {B} was repairing {T}",
]
TOGETHER = [
    *(
        f"{{P}} {verb}"
        for verb in ["arrived", "went out", "got married", "laughed", "are late", "argued"]
    ),
    *(f"{{P}} {verb} {{T}}" for verb in ["bought", "share", "found", "built", "own"]),
    "{T} belongs to {P}",
    "[The manager] praised {P}",
    "[A neighbour] saw {P} near {T}",
]
SEQUELS = [
    *(
        f"{{X.subject}} {rest}"
        for rest in ["smiled", "felt sorry", "had to leave", "looked pleased"]
    ),
    *(
        f"{{X.subject}} {verb} {{Y.object}}"
        for verb in ["thanked", "trusted", "liked", "missed", "paid"]
    ),
    *(f"{{X.subject}} {verb} {{T.object}}" for verb in ["kept", "needed", "returned", "hated"]),
    *(f"{{X.subject}} {verb} {{S.object}}" for verb in ["counted", "wanted", "dropped"]),
    *(
        f"[{{X.possessive}} {noun}] had changed"
        for noun in ["plan", "life", "job", "address", "mood"]
    ),
    "{X.subject} would call {Y.object} later",
    "{X.subject} knew [{Y.possessive} family]",
    "{X.again} admired [{Y.possessive} work]",
    "{X.again} warned {Y.object} about {T.again}",
    "[the news] surprised {X.object}",
    "{T.subject} was too heavy for {X.object}",
    "{S.subject} were too expensive for {X.object}",
]
JOINS = [". ", ". ", ". ", ", and ", ", but ", " because ", " although ", ". Later, "]
THINGS = [
    "book",
    "lamp",
    "table",
    "camera",
    "ticket",
    "guitar",
    "coat",
    "laptop",
    "map",
    "boat",
    "letter",
    "clock",
    "chair",
    "parcel",
]
ROLES = {
    "he": ["man", "boy", "king", "waiter", "father", "brother", "uncle", "actor", "husband"],
    "she": ["woman", "girl", "queen", "waitress", "mother", "sister", "aunt", "actress", "wife"],
}
KINDS = {
    "A": "person",
    "B": "person",
    "P": "person",
    "T": "object",
    "S": "object",
    "D": "event",
    "O": "organization",
    "L": "place",
}
PRONOUNS = {
    "he": ("he", "him", "his"),
    "she": ("she", "her", "her"),
    "it": ("it", "it", "its"),
    "they": ("they", "them", "their"),
}


def names(root: Path, held_out: list[str]) -> tuple[dict[str, list[str]], list[str]]:
    """Return first names by the pronoun that they take, and surnames."""
    genders, surnames = defaultdict(Counter), set()
    for passage in antecede.read(root / "gap/gap-development.tsv"):
        roles = {mention.attributes["gap"]: mention.text for mention in passage.mentions}
        gender = "he" if roles["Pronoun"].lower() in PRONOUNS["he"] else "she"
        for side in "AB":
            full = re.fullmatch(r"([A-Z][a-z]{2,}) ([A-Z][a-z]{2,})", roles[side])
            if full and not any(fnmatch(passage.id, pattern) for pattern in held_out):
                genders[full[1]][gender] += 1  # both candidates have the pronoun's gender
                surnames.add(full[2])
    first = defaultdict(list)
    for name, counts in sorted(genders.items()):
        gender, count = counts.most_common(1)[0]
        if count >= 0.9 * counts.total():
            first[gender] += [name] * min(count, 3)
    return first, sorted(surnames)


def template(chance: random.Random) -> str:
    together = chance.random() < 0.3
    text = opening = chance.choice(TOGETHER if together else OPENINGS)
    known = set(re.findall(r"\{(\w)", opening)) | (set("AB") if together else set())
    if "S" not in known and chance.random() < 0.3:  # "they" can only be the two people
        known.add("P")
    for _ in range(chance.choice([1, 1, 2])):
        while True:
            x, y = ("P", "?") if "P" in known and chance.random() < 0.8 else chance.sample("AB", 2)
            sequel = chance.choice(SEQUELS).replace("{X", "{" + x).replace("{Y", "{" + y)
            if known.issuperset(re.findall(r"\{(.)", sequel)) and "P.again" not in sequel:
                break
        text += chance.choice(JOINS) + sequel
    return text.replace("{P}", "<{A} and {B}>") + "."


def fill(
    pattern: str, referents: dict[str, tuple[str, str, str]], id: str, relation: str = ""
) -> Document:
    """Each referent is its pronoun, its first mention and a later one."""
    text, opened, chains = "", [], defaultdict(list)
    for piece in filter(None, re.split(r"(\{.*?\}|[][<>«»])", pattern)):
        start, key = len(text), None
        if piece in "[<«":
            opened.append(start)
        elif piece in "]>»":
            start = opened.pop()
            key = {">": "P", "»": "D"}.get(piece, start)
        else:
            if piece[0] == "{":
                key, _, case = piece[1:-1].partition(".")
                pronoun, first, again = referents[key]
                forms = dict(
                    zip(("subject", "object", "possessive"), PRONOUNS[pronoun], strict=True)
                )
                piece = {"": first, "again": again, **forms}[case]
            text += piece[0].upper() + piece[1:] if text[-2:] in ("", ". ") else piece
        if key is not None:
            kind = KINDS.get(key)
            chains[key].append(((start, len(text)), kind))
    starts = [0, *(match.end() for match in re.finditer(r"\. ", text))]
    document = from_spans(id, text, chains.values(), starts)
    at = {mention.spans[0]: mention for mention in document.mentions}
    own = {key: [at[span] for span, _ in chain] for key, chain in chains.items()}
    links, others = [], own.get("E", [])
    if "P" in own and "<" not in pattern:
        links.append(Link("split", own["P"][0], [own["A"][0], own["B"][0]]))
    if "R" in own:
        own["R"][0].head = own["R"][0].words[-1]
        links.append(Link("bridging", own["R"][0], own["W"], [relation]))
    if "D" in own:
        links.append(Link("deixis", own["D"][1], own["D"][:1]))
    for expletive in others:
        expletive.non_referring = "expletive"
    document.annotate([e for e in document.entities if e.mentions != others], others, links)
    return document


def generate(root: Path, count: int = 8000) -> Iterator[Document]:
    chance = random.Random(1)
    first, surnames = names(root, manifest()["gap"]["dev"])

    def person(gender: str) -> tuple[str, str, str]:
        name, surname = chance.choice(first[gender]), chance.choice(surnames)
        role = f"the {chance.choice(ROLES[gender])}"
        forms = [(name, name), (f"{name} {surname}", chance.choice([name, surname])), (role, role)]
        return gender, *chance.choices(forms, [6, 2, 1])[0]

    for number in range(count):
        a, b = map(person, chance.sample(["he", "she"], 2))
        one, several = chance.sample(THINGS, 2)
        referents = {
            "A": a,
            "B": b,
            "P": ("they", "", ""),
            "T": ("it", f"{chance.choice(['a', 'the', 'an old', 'a new'])} {one}", f"the {one}"),
            "S": ("they", f"{chance.choice(['two', 'some', 'the'])} {several}s", f"the {several}s"),
        }
        pattern, further, relation = template(chance), {}, ""
        if number % 3 == 0:
            frame = chance.choice(JOINS[:5]), chance.choice(OPENINGS)
            pattern, further, relation = kind_templates.template(chance, *frame)
        elif number % 3 == 1 and chance.random() < 0.75:
            separator = chance.choice(JOINS[:5])
            pattern, further = name_templates.build_template(chance, separator, surnames)
        yield fill(pattern, referents | further, f"synthetic-{number}", relation)


READERS = {"synthetic": generate}
