"""Each kind of link, in each format that we write."""

import csv
import io
import json
import shutil
import warnings

import pytest
import udapi
from hypothesis import given, settings
from support import CONLLU, every_kind, linked_documents

import antecede
from antecede import AntecedeWarning, Document, Entity, Link
from antecede.document import Reading
from antecede.formats import losses, render, text

WHOLE = ["json", "conllu", "ua", "mmax2", "table"]
MARKABLES = ["brat", "webanno"]
IDENTITY_ONLY = ["conll2012", "clusters", "muc"]

pytestmark = pytest.mark.filterwarnings("ignore:.*cannot hold:antecede.AntecedeWarning")


def through(format, document, folder):
    shutil.rmtree(folder / "out", ignore_errors=True)
    antecede.write(document, folder / "out", format)
    (back,) = antecede.read(folder / "out")
    return back


def written(document, format):
    return "".join(render([document], format))


def content(document, format):
    """What should come back. Formats space and cut words in their own ways."""

    def name(mention):
        solid = [len("".join(document.text[:i].split())) for span in mention.spans for i in span]
        place = [i for a, b in zip(solid[::2], solid[1::2], strict=True) for i in range(a, b)]
        place = [place[0], place[-1]] if format == "webanno" else place
        return place, mention.form, mention.non_referring or "", mention.entity is None

    def values(mention):  # MMAX2 says "non-referring" with an attribute, which is kept
        return sorted(mention.attributes.items() - {("reference", "non_referring")})

    def arrow(to):
        return sorted(map(name, to.antecedents)), to.confidence if format in WHOLE else None

    return {
        "entities": sorted(sorted(map(name, e.mentions)) for e in document.entities),
        "mentions": sorted((name(m), values(m)) for m in document.mentions),
        "readings": [(name(m), arrow(m.alternative)) for m in document.mentions if m.alternative],
        "links": sorted(
            (x.kind, name(x.anaphor), arrow(x), x.relations, x.host and name(x.host))
            for x in document.links
        ),
    }


@pytest.mark.parametrize("format", WHOLE + MARKABLES)
def test_every_kind_comes_back(tmp_path, format):
    document = every_kind()
    back = through(format, document, tmp_path)
    assert content(back, format) == content(document, format)
    assert content(through(format, back, tmp_path), format) == content(document, format)
    assert antecede.validate(back) == []


@pytest.mark.parametrize("format", WHOLE + MARKABLES)
def test_any_links_come_back(tmp_path, format):
    @settings(max_examples=40)
    @given(linked_documents(gaps=format != "webanno"))
    def check(document):
        assert content(through(format, document, tmp_path), format) == content(document, format)

    check()


@pytest.mark.parametrize("format", WHOLE + MARKABLES + IDENTITY_ONLY)
def test_no_end_of_a_link_becomes_an_entity(tmp_path, format):
    document = every_kind()
    back = through(format, document, tmp_path)
    assert len(back.entities) == len(document.entities)
    assert antecede.score(document, back, "exact", singletons=True).conll == pytest.approx(100)


@pytest.mark.parametrize("format", ["mmax2", *MARKABLES])
def test_a_segment_that_is_an_entity_of_its_own_stays_one(tmp_path, format):
    document = Document.from_words([["It", "closed"]])
    document.annotate([Entity([document.mention([0, 1], form="segment")])])
    assert len(through(format, document, tmp_path).entities) == 1


def test_outside_readers_see_only_the_entities(tmp_path):
    document = every_kind()
    members = [mention for mention in document.mentions if mention.entity is not None]
    antecede.write(document, tmp_path / "a.conllu")
    theirs = udapi.Document(str(tmp_path / "a.conllu"))
    assert [len(m.words) for m in theirs.coref_mentions] == [len(m.words) for m in members]
    assert sum(len(m.bridging or ()) for m in theirs.coref_mentions) == 2
    theirs.store_conllu(str(tmp_path / "b.conllu"))
    (back,) = antecede.read(tmp_path / "b.conllu")
    assert content(back, "conllu") == content(document, "conllu")
    rows = [line.split() for line in written(document, "ua").splitlines() if line[:1].isdigit()]
    assert {len(row) for row in rows} == {15}
    identity = "".join(row[10] for row in rows)
    assert identity.count("EntityID") - identity.count("-Pseudo") == len(members)


@pytest.mark.parametrize("format", ["conllu", "ua"])
def test_our_attributes_come_back_byte_for_byte(tmp_path, format):
    document = every_kind()
    document.mentions[0].alternative = Reading([], "idiom", {"note": "a b=c"})
    document.links[0].antecedents = []
    back = through(format, document, tmp_path)
    assert back.mentions[0].alternative == document.mentions[0].alternative
    assert written(back, format) == written(document, format)
    back.annotate([])
    assert "Antecede" not in written(back, format)


@pytest.mark.parametrize(
    "link", ["sense:m1:m9:::", "sense:m1", "rhyme:m1:m1:::", "sense:m1:m1::x:"]
)
def test_a_bad_link_of_ours_is_located_and_left_out(tmp_path, link):
    ours = f"AntecedeLink={link}|AntecedeSpan=(m1)"
    (tmp_path / "a.conllu").write_text(CONLLU.replace("Colour=red", ours))
    with pytest.warns(AntecedeWarning, match="a.conllu:20: .*left out"):
        assert len(antecede.read(tmp_path / "a.conllu")[0].links) == 2


def test_losses_of_several_files_make_one_line(tmp_path):
    with warnings.catch_warnings(record=True, action="always") as caught, losses.pooled():
        for name in "ab":
            antecede.write(every_kind(), tmp_path / f"{name}.conll")
    (message,) = (str(warning.message) for warning in caught)
    assert "4 connective links" in message
    assert "4 non-referring mentions" in message
    assert "outside entities" not in message
    assert "labels" not in message


def test_records_get_their_links():
    document = every_kind()
    links = json.loads(written(document, "records"))["links"]
    assert links[0] == {
        "kind": "split",
        "relations": [],
        "anaphor": {"text": "They", "spans": [[39, 43]]},
        "antecedents": [{"text": "Ana", "spans": [[0, 3]]}, {"text": "Omar", "spans": [[8, 12]]}],
        "confidence": 0.91,
    }
    assert [x["host"]["text"] for x in links if "host" in x][1] == "they asked a builder"
    document.extra["records"] = {"field": "text", "position": 0}
    (row,) = csv.DictReader(io.StringIO(written(document, "csv")))
    assert json.loads(row["links"]) == links


def test_text_shows_each_kind_with_an_arrow():
    shown = written(every_kind(), "text")
    for line in [
        "[his]1 flat. [Ana]0 wanted",  # segments cross here, and break no bracket
        "Bridging\n  s3  the roof → a house near the river  (entity-meronomy, 0.82)\n",
        "They → Ana + Omar  (0.91)",
        "did → liked the garden",
        "because → That annoyed Omar ‖ he had already sold his  (Contingency/Cause, 0.75)",
        "Second readings\n  s5  he → The owner  (0.40)",
        "expletive: It",
    ]:
        assert line in shown


def test_connectives_are_cut_short_only_beside_other_links():
    document = every_kind()
    because, instead = (link for link in document.links if link.kind == "connective")
    document.links += [because] * 20
    shown = written(document, "text")
    assert (shown.count("because →"), shown.count("Instead →")) == (7, 1)
    assert "and 14 more" in shown
    document.links = [because] * 20 + [instead]
    assert written(document, "text").count("because →") == 20


def test_the_terminal_obeys_nothing_in_a_link(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    document = Document.from_words([["\x1b[2J", "long " * 99 + "end"]])
    a, b = document.mention([0], non_referring="\x07"), document.mention([1])
    document.annotate([], [a, b], [Link("sense", a, [b], ["\x9b0m"])])
    shown = "".join(text.write([document], terminal=True))
    assert not set(shown) & set("\x1b\x07\x9b")
    assert "long … long long end  (" in shown
