import warnings

import pytest
from hypothesis import given, settings
from support import annotated, every_kind, linked_documents

import antecede
from antecede import AntecedeError, AntecedeWarning, Document, Entity, Link
from antecede.reports.entry_points import stats
from antecede.reports.rendering import Count


def run_stats(*arguments, **options):
    return stats(*arguments, wordnet="none", **options)


def get_column(report, table, name="all"):
    return report.tables[table].frame()[name].to_dict()


def make_bridging_document(*links):
    """Chains at words 0, 4, 10 and at 6, 8; and singletons at 2 and 12."""
    document = annotated([[(0,), (4,), (10,)], [(6,), (8,)], [(2,)], [(12,)]])
    by_start = {mention.words[0]: mention for mention in document.mentions}
    document.links = [
        Link("bridging", by_start[a], [by_start[b]], [label]) for a, b, label in links
    ]
    return document


def test_description_and_chain_features():
    report = run_stats(make_bridging_document())
    sizes = {"documents": 1, "sentences": 1, "words": 13, "entities": 4, "singletons": 2}
    assert get_column(report, "corpus") == sizes | {"chains": 2}
    assert list(get_column(report, "status").values()) == [4, 3, 0]
    chains = get_column(report, "chains")
    assert [chains[f"coreference {x}"] for x in ("length", "number", "distance")] == [2.5, 2, 4]


def test_bridging():
    document = make_bridging_document((6, 4, "set/member"), (12, 0, "set/subset"), (2, 8, "part"))
    report = run_stats(document)
    relations = {"part": 1, "set": 2, "set/member": 1, "set/subset": 1}
    assert get_column(report, "bridging-relations") == relations
    assert get_column(run_stats(document, depth=1), "bridging-relations") == {"part": 1, "set": 2}
    measures = get_column(report, "bridging-chains")
    assert measures["anaphors that start a chain"] == 1
    assert measures["mean distance"] == pytest.approx((2 + 12 - 6) / 3)
    assert measures["Spearman's ρ"] == "too few"


def test_two_schemes_share_a_pair_through_any_mention_of_its_entities():
    first = make_bridging_document((6, 4, "part"), (12, 2, "set"))
    report = run_stats(
        first, compare=make_bridging_document((8, 0, "WHOLE"), (2, 12, "SUB")), parse=False
    )
    assert list(get_column(report, "schemes").values()) == [2, 2, 1, 0, 1, 1, 1]
    labels = report.tables["scheme-labels"].frame()
    assert labels.loc["part", "WHOLE"] == labels.loc["set", "no pair"] == 1
    assert labels.loc["no pair", "SUB"] == 1
    with pytest.raises(AntecedeError, match="same texts"):
        run_stats(first, compare=Document("Another text.", "other"))


def test_abstract_and_sense_anaphors():
    report = run_stats(every_kind())
    assert report.tables["abstract-en"].frame().loc["demonstrative head", "sentence"] == 1
    assert "[That] annoyed" in str(*report.tables["abstract-sizes"].examples("sentence"))
    assert report.tables["sense"].frame().loc["one"].tolist() == [1, 1]
    assert get_column(report, "non-referring") == {"expletive": 1, "idiom": 1}


def test_connectives_by_reading():
    words = "Ein Ball . Damit spielt sie . Deshalb lacht sie . Trotzdem"
    document = Document.from_words([words.split()])
    ball, damit, deshalb = (document.mention(indices) for indices in ([0, 1], [3], [7]))
    document.annotate([Entity([ball, damit])], [deshalb], [Link("connective", deshalb, [])])
    frame = run_stats(document, lang="de").tables["connectives"].frame().drop(columns="all")
    readings = {"da-": "nominal anaphor", "des-": "connective", "-dem": "not annotated"}
    assert frame.idxmax(axis=1).to_dict() == readings


def test_groups_from_directories_metadata_and_a_csv(tmp_path):
    for index, directory in enumerate(["news/EN", "news/DE", "talks/EN"]):
        document = make_bridging_document()
        document.id, document.metadata = f"d{index}", {"Year": 2000 + index // 2}
        antecede.write(document, tmp_path / "corpus" / directory / "a.json")
    (tmp_path / "groups.csv").write_text("file;size\nd0.json;small\nd[12];large\n")

    def count_documents(*by, **options):
        table = run_stats(tmp_path / "corpus", *by, **options).tables["corpus"]
        return table.frame().loc["documents"].drop("all").to_dict()

    with pytest.warns(AntecedeWarning, match="folders stand for it: news, talks"):
        assert count_documents("language,register") == {
            "de, news": 1,
            "en, news": 1,
            "en, talks": 1,
        }
    assert count_documents("year") == {"2000": 2, "2001": 1}
    assert count_documents("folder2") == {"DE": 1, "EN": 2}
    assert count_documents(groups=tmp_path / "groups.csv") == {"large": 2, "small": 1}
    with pytest.raises(AntecedeError, match="did you mean 'year'"):
        count_documents("yaer")


@settings(max_examples=8)
@given(linked_documents(), linked_documents())
def test_tables_have_no_nan_and_one_example_per_counted_item(first, second):
    second.id = "second"
    with warnings.catch_warnings(action="error"):
        report = run_stats([first, second], "document", lang="en")
    for table in report.tables.values():
        for row in table.rows:
            assert all(cell == cell for cell in row)
            counts = [cell for cell in row if isinstance(cell, Count) and row[0] != "words"]
            assert all(count.value == len(count.examples) for count in counts)


def test_dimlex(corpora):
    table = run_stats(corpora / "connective-lexicons/dimlex.xml").tables["lexicon-1"]
    assert "79 of 274" in table.title
    assert table.frame()["all"].tolist()[:10] == [21, 17, 11, 7, 7, 6, 4, 3, 2, 1]  # as published
