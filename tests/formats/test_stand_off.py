"""MMAX2, brat, WebAnno TSV and the table."""

import csv
from collections import Counter
from xml.etree import ElementTree

import pytest
from support import annotated, chains

import antecede
from antecede import AntecedeError, AntecedeWarning, Document, Entity, Link
from antecede.document import Reading


@pytest.fixture
def rich():
    document = annotated([[(0, 1, 3), (4,)], [(5,)]], 9)
    first, pronoun, other = document.mentions
    first.minimal, first.head, first.head_stated = (1,), 1, True
    first.attributes = {"type": "person", "note": "=cmd"}
    pronoun.antecedent, pronoun.alternative = first, Reading([other])
    idle = document.mention([6], non_referring="expletive")
    segment = document.mention([7, 8], form="segment")
    links = [Link("deixis", other, [segment]), Link("bridging", other, [first], ["a/b", "c"])]
    document.annotate(document.entities, [idle, segment], links)
    return document


@pytest.mark.parametrize("format", ["mmax2", "table"])
def test_the_whole_model_fits(tmp_path, rich, format):
    antecede.write(rich, tmp_path / "out", format)
    (back,) = antecede.read(tmp_path / "out")
    first, pronoun, other, idle, segment = back.mentions
    assert (first.words, first.minimal, first.attributes) == (
        (0, 1, 3),
        (1,),
        rich.mentions[0].attributes,
    )
    assert (pronoun.antecedent, pronoun.alternative.antecedents) == (first, [other])
    assert (idle.non_referring, idle.entity, segment.form, segment.entity) == (
        "expletive",
        None,
        "segment",
        None,
    )
    assert [(x.kind, x.antecedents, x.relations) for x in back.links] == [
        ("deixis", [segment], []),
        ("bridging", [first], ["a/b", "c"]),
    ]


def test_an_mmax2_project_has_every_file_that_it_names(tmp_path, rich):
    antecede.write(rich, tmp_path, "mmax2")
    paths = ElementTree.parse(tmp_path / "common_paths.xml").getroot()
    named = [("style", paths.findtext("views/stylesheet")), ("basedata", "text_words.xml")]
    for level in paths.iter("level"):
        named += [
            ("markable", level.text.replace("$", "text")),
            ("scheme", level.get("schemefile")),
        ]
        named.append(("customization", level.get("customization_file")))
    for folder, name in named:
        ElementTree.parse(tmp_path / paths.findtext(f"{folder}_path") / name)
    assert (tmp_path / "Basedata/words.dtd").is_file()
    assert (tmp_path / "Markables/markables.dtd").is_file()
    assert (
        antecede.validate(tmp_path, antecede.load_scheme(tmp_path / "Schemes/coref_scheme.xml"))
        == []
    )


def test_mmax2_reports_a_missing_markable_and_stays_in_its_folder(tmp_path, rich):
    project = tmp_path / "project"
    antecede.write(rich, project, "mmax2")
    level = project / "Markables/text_coref_level.xml"
    level.write_text(
        level.read_text().replace('antecedent="markable_1"', 'antecedent="markable_77"')
    )
    with pytest.warns(
        AntecedeWarning, match=r"text_coref_level.xml:5: there is no markable markable_77"
    ):
        assert len(antecede.read(project)[0].mentions) == 5
    (project / "Basedata/text_words.xml").rename(tmp_path / "text_words.xml")
    (project / "Basedata/text_words.xml").symlink_to(tmp_path / "text_words.xml")
    with pytest.raises(AntecedeError, match="outside the project's folder"):
        antecede.read(project / "text.mmax")


def test_brat_offsets_survive_an_editors_line_ends(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"Hi.\r\nAna left.\r\nShe ran.")
    (tmp_path / "a.ann").write_text(
        "T1\tPerson 4 7\tAna\nT2\tPerson 14 17\tShe\n*\tEquiv T1 T2\nN1\tRef T1 W:1\tAna\n"
    )
    (document,) = antecede.read(tmp_path)
    assert chains(document) == [["Ana", "She"]]
    antecede.write(document, tmp_path / ".out", "brat")
    assert (tmp_path / ".out/a.ann").read_text() == (tmp_path / "a.ann").read_text()


def test_an_ann_file_in_another_format_is_not_read_as_empty(tmp_path):
    for name, content in [("a", "T1\tPerson 0 3\tAna\n"), ("b", "MENTION\tT1\t0\t0\tAna\n")]:
        (tmp_path / f"{name}.txt").write_text("Ana")
        (tmp_path / f"{name}.ann").write_text(content)
    with pytest.warns(AntecedeWarning, match="passed over 1 files"):
        assert [document.id for document in antecede.read(tmp_path)] == ["a"]
    with pytest.raises(AntecedeError, match="not brat's format"):
        antecede.read(tmp_path / "b.ann")


def test_webanno_counts_utf16_units_and_uses_the_built_in_chain_layer(tmp_path):
    document = Document.from_words([["😀", "Ana", "ran"], ["She", "won"]])
    document.annotate([Entity([document.mention([1]), document.mention([3])])])
    antecede.write(document, tmp_path / "a.tsv", "webanno")
    text = (tmp_path / "a.tsv").read_text("utf-8")
    assert "#T_CH=de.tudarmstadt.ukp.dkpro.core.api.coref.type.CoreferenceLink|" in text
    assert "1-2\t3-6\tAna\t*->1-1\t*[1]\t\n" in text
    assert antecede.read(tmp_path / "a.tsv")[0].mentions[0].spans == [(2, 5)]


def test_a_table_has_no_formula_and_can_be_sorted(tmp_path, rich):
    antecede.write(rich, tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(newline="", encoding="utf-8") as stream:
        header, *rows = csv.reader(stream)
    assert not any(cell.startswith("=") for row in rows for cell in row)
    with (tmp_path / "b.csv").open("w", newline="", encoding="utf-8-sig") as stream:
        csv.writer(stream, delimiter=";").writerows([header, *reversed(rows)])
    assert chains(antecede.read(tmp_path / "b.csv")[0]) == chains(rich)


@pytest.mark.filterwarnings("ignore::antecede.AntecedeWarning")
@pytest.mark.parametrize(
    ("corpus", "expected"),
    [
        (
            "arrau-gnome-pear/Pear_Stories",
            {"non-referring": 607, "bridging": 333, "split": 27, "deixis": 67},
        ),
        ("de-ru-corefpro/corpus-bridging-de", {"bridging": 393, "near-identity": 96}),
        ("gumbridge/data/test", {"mentions": 7956, "bridging": 524, "split": 23}),
        ("de-pcc/coreference-conll", {"mentions": 5528}),
        ("ru-rucoco/dev", {"mentions": 6318, "split": 149}),
    ],
)
def test_corpora_have_their_published_counts(corpora, corpus, expected):
    counts = Counter()
    for document in antecede.read(corpora / corpus):
        counts.update(link.kind for link in document.links)
        counts.update("non-referring" if m.non_referring else "mentions" for m in document.mentions)
    assert {name: counts[name] for name in expected} == expected
