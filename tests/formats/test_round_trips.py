"""What every format that we write has in common."""

import shutil
import warnings

import pytest
import udapi
from hypothesis import given, settings
from support import CONLLU, documents

import antecede
from antecede import AntecedeWarning, Document
from antecede.document.editing import merge_entities
from antecede.formats import find_sources, read_source, registry

WITH_GAPS = ["conllu", "ua", "mmax2", "brat", "table"]
WITHOUT_GAPS = ["conll2012", "clusters", "webanno"]

pytestmark = pytest.mark.filterwarnings("ignore:.*cannot hold:antecede.AntecedeWarning")


def through(format, documents, folder):
    shutil.rmtree(folder / "out", ignore_errors=True)
    antecede.write(documents, folder / "out", format)
    return antecede.read(folder / "out")


def chains(document):
    def solid(offset):
        return len("".join(document.text[:offset].split()))

    def place(mention):
        return sorted({i for a, b in mention.spans for i in range(solid(a), solid(b))})

    return sorted(sorted(map(place, entity.mentions)) for entity in document.entities)


def content(document):
    """All of the model, for documents with the same words."""
    return {
        "text": document.text,
        "entities": sorted(sorted(m.words for m in e.mentions) for e in document.entities),
        "mentions": sorted(
            repr(
                [m.words, m.head, m.form, m.minimal, m.non_referring, sorted(m.attributes.items())]
            )
            + repr(m.alternative and [a.words for a in m.alternative.antecedents])
            for m in document.mentions
        ),
        "links": sorted(
            (x.kind, x.anaphor.words, sorted(m.words for m in x.antecedents), x.relations)
            for x in document.links
        ),
    }


@pytest.mark.parametrize("format", WITH_GAPS + WITHOUT_GAPS)
def test_any_entities_survive_and_the_format_is_detected(tmp_path, format):
    @settings(max_examples=40)
    @given(documents(gaps=format in WITH_GAPS))
    def check(document):
        if document.mentions:
            (back,) = through(format, [document], tmp_path)
            assert (back.text, chains(back)) == (document.text, chains(document))

    check()


@pytest.mark.parametrize("format", [*WITH_GAPS, "webanno"])
def test_links_survive_a_merge_of_their_target(tmp_path, format):
    (tmp_path / "a.conllu").write_text(CONLLU)
    (document,) = antecede.read(tmp_path / "a.conllu")
    merge_entities(document, [document.entities[0], document.entities[2]])
    (back,) = through(format, [document], tmp_path)
    found = [
        (x.kind, sorted("".join(m.text.split()) for m in x.antecedents), x.relations)
        for x in back.links
    ]
    assert found[1] == ("bridging", ["Omar's"], ["part"])
    assert (found[0][0], len(found[0][1])) == ("split", 2)


@pytest.mark.parametrize("format", [*WITH_GAPS, *WITHOUT_GAPS, "muc"])
def test_a_text_with_no_annotation_gives_a_valid_file(tmp_path, format):
    antecede.write(Document("Ana <left> & ran.\nShe won."), tmp_path / "out", format)
    (back,) = antecede.read(tmp_path / "out", format)
    assert ("".join(back.text.split()), back.mentions) == ("Ana<left>&ran.Shewon.", [])


@pytest.mark.parametrize("corpus", ["arrau-gnome-pear/Pear_Stories", "no-narc", "gumbridge"])
def test_udapi_reads_converted_corpora(corpora, tmp_path, corpus):
    warnings.simplefilter("ignore", AntecedeWarning)
    sources = find_sources(corpora / corpus, corpus=True)[::10]
    original = [document for source in sources for document in read_source(source)]
    antecede.write(original, tmp_path / "a.conllu")
    mentions = udapi.Document(str(tmp_path / "a.conllu")).coref_mentions
    assert len(mentions) == sum(len(e.mentions) for document in original for e in document.entities)


def test_losses_are_counted(tmp_path):
    (tmp_path / "a.conllu").write_text(CONLLU)
    with pytest.warns(AntecedeWarning) as caught:
        antecede.write(antecede.read(tmp_path / "a.conllu"), tmp_path / "b.conll")
    for loss in "1 gaps in mentions", "1 zero mentions", "1 split links", "1 bridging links":
        assert loss in str(caught[0].message)


@pytest.mark.parametrize("format", ["mmax2", "brat", "webanno"])
def test_ids_never_become_unsafe_paths(tmp_path, format):
    ids = ["../../evil", "/etc/passwd", "..", "a", "A", "con", "x" * 999, "a\0b"]
    back = through(format, [Document("Hi.", id) for id in ids], tmp_path)
    assert len(back) == len(ids)
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


@pytest.mark.parametrize(
    "corpus",
    [
        "arrau-gnome-pear/Gnome_Subset2",
        "arrau-gnome-pear/Pear_Stories",
        "cs-pdtc-faust",
        "de-pcc/coreference-conll",
        "de-pcc/coreference-mmax",
        "de-ru-corefpro",
        "es-ancora-corefud-dev",
        "fr-democrat",
        "gum/coref/gum",
        "gum/coref/ontogum",
        "gum/dep",
        "gumbridge",
        "litbank/coref/brat",
        "litbank/coref/conll",
        "no-narc",
        "noel",
        "parcorfull/corpus/TED",
        "scorer-tests/corefud-ua/tests/tests-ua",
        "ud-english-ewt",
        "format-samples",
    ],
)
def test_corpora_lose_nothing_by_way_of_our_json(corpora, tmp_path, corpus):
    warnings.simplefilter("ignore", AntecedeWarning)
    sources = find_sources(corpora / corpus, corpus=True)
    for source in sources[:: 1 if corpus == "format-samples" else 1 + len(sources) // 6]:
        format, original = registry.detect(source), list(read_source(source))
        antecede.write(original, tmp_path / "a.json")
        back = through(format, antecede.read(tmp_path / "a.json"), tmp_path)
        assert list(map(content, back)) == list(map(content, original)), source
        for key in "levels", "lines", "rows":
            kept = [[d.extra.get(format, {}).get(key) for d in own] for own in (back, original)]
            assert kept[0] == kept[1], source
        if format == "conllu":
            assert (tmp_path / "out").read_bytes() == source.path.read_bytes()
