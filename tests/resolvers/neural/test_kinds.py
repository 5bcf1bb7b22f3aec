"""The shipped English model finds each kind of anaphora."""

import pytest
from support import ROOT, chains

import antecede
from antecede.languages import load_language
from antecede.resolvers.assembly import Predictions, assemble
from antecede.resolvers.options import Options

STORY = (ROOT / "examples" / "kinds.txt").read_text("utf-8")


def list_links(document, kind):
    matching = (link for link in document.links if link.kind == kind)
    return [(link.anaphor.text, [m.text for m in link.antecedents]) for link in matching]


@pytest.mark.parametrize(
    ("kind", "text", "anaphor", "antecedents"),
    [
        ("bridging", "Ana bought a bike. The saddle hurt her.", "The saddle", ["a bike"]),
        ("split", "Ana met Omar. They left.", "They", ["Ana", "Omar"]),
        ("deixis", "The mine closed. That upset us.", "That", ["The mine closed"]),
        ("sense", "My laptop broke, so I bought a new one.", "a new one", ["My laptop"]),
        ("ellipsis", "Omar plays chess, as did his father.", "did", ["plays chess"]),
        ("connective", "Ana did not call. Instead, she wrote.", "Instead", ["Ana did not call"]),
    ],
)
def test_links(resolver, kind, text, anaphor, antecedents):
    assert list_links(resolver(text), kind) == [(anaphor, antecedents)]


def test_non_referring_mentions(resolver):
    (it,) = resolver("It rains.").mentions
    assert (it.non_referring, it.entity) == ("expletive", None)
    text = "Ana is a doctor."
    assert resolver(text).mentions[1].attributes["use"] == "predicate"
    assert antecede.resolve(text, scheme="arrau").mentions[1].non_referring == "predicate"


def test_attributes(resolver):
    *_, her, _ = sorted(resolver("Ana sold her bike.").mentions, key=lambda m: m.head)
    expected = {"gender": "fem", "number": "sing", "person": "per3", "function": "gen"}
    assert her.attributes.items() >= (expected | {"status": "given", "type": "person"}).items()


def test_kinds_limit_the_output(resolver):
    unrestricted = resolver(STORY)
    assert not antecede.validate(unrestricted, "antecede")
    identity = antecede.resolve(STORY, kinds="identity")
    assert (identity.links, chains(identity)[0]) == ([], chains(unrestricted)[0])
    assert all(mention.entity is not None for mention in identity.mentions)
    connectives = antecede.resolve(STORY, kinds=["connective"])
    assert not connectives.entities
    assert list_links(connectives, "connective") == list_links(unrestricted, "connective") != []
    assert len(connectives.links) == len(list_links(unrestricted, "connective"))


def test_a_non_referring_phrase_never_repeats_a_mention_with_another_head(resolver):
    document = resolver("Ana is a good doctor.")
    mention = document.mention((2, 3, 4), 3)
    predictions = Predictions([antecede.Entity([mention])], [], {4: ("predicate", 0.9)}, [], [])
    assemble(document, predictions, load_language("en"), Options())
    assert [m.text for m in document.mentions] == ["a good doctor"]
