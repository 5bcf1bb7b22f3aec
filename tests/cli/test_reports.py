import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import CONLLU, STORY, annotated

import antecede


@pytest.fixture
def market(tmp_path):
    (tmp_path / "market.conllu").write_text(CONLLU, "utf-8")
    return "market.conllu"


def test_stats_prints_tables_and_says_what_it_lacks(run, market):
    code, out, _ = run("stats", market, "--by", "language", "--wordnet", "none")
    assert code == 0
    assert re.search(r"(?m)^zeros +1 \(17%\)", out)
    assert re.search(r"(?m)^discontinuous +1 \(17%\)", out)
    assert "repetition only" in out
    assert "two or more groups" in out
    assert not re.search(r"(?i)\bnan\b", out)


def test_a_folder_gets_every_table_and_plot_though_a_file_is_broken(run, tmp_path):
    for n in range(15):
        chains = [[(i,) for i in range(0, 3 + n, 2 + n % 2)], [(20,), (21 + n % 4,)]]
        document = annotated(chains[: 1 + (n > 3)], 30)
        document.metadata["genre"] = "abc"[n // 5]
        antecede.write(document, tmp_path / "corpus" / f"{n}.json")
    Path("corpus/broken.conllu").write_text(CONLLU.replace("\t", " ", 12))
    code, _, err = run("stats", "corpus", "--by", "genre", "--no-parse", "-o", "out/")
    assert code == 0
    assert re.search(r"warning: corpus.broken.conllu:\d+: .*left out", err)
    assert "Left out: corpus" in Path("out/report.html").read_text("utf-8")
    assert Path("out/anova.csv").read_text("utf-8").splitlines()[1].startswith("coreference length")
    for name in "chain-length", "features-residuals", "features-distances", "correspondence":
        assert "b" in ElementTree.parse(f"out/{name}.svg").getroot().itertext()


def test_raw_texts_are_resolved(run):
    Path("story.txt").write_text(STORY, "utf-8")
    Path("empty.txt").write_text("")
    code, out, _ = run("stats", "story.txt", "empty.txt", "--wordnet", "none")
    assert code == 0
    assert "2 documents had no annotation" in out
    assert re.search(r"(?m)^chains +[1-9]", out)


def test_errors_names_each_system(run, market):
    Path("worse.conllu").write_text(
        CONLLU.replace("nsubj\tEntity=(e4", "nsubj\tEntity=(e1"), "utf-8"
    )
    code, out, _ = run("errors", market, market, "worse.conllu")
    assert code == 0
    assert re.search(r"(?m)^market( +100.00){4}", out)
    assert "The largest error classes of worse" in out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("stats nowhere", "no such file"),
        ("stats market.conllu --by genre", "no document has a 'genre'"),
        ("stats market.conllu -o report.pdf", "page.html"),
        ("stats market.conllu --groups other.csv", "names no document"),
        ("stats market.conllu --groups nowhere.csv", "nowhere.csv"),
        ("errors key.html market.conllu -o key.html --from conllu", "an input too"),
        ("errors plain.txt market.conllu", "the key has no mentions"),
    ],
)
def test_bad_input(run, market, arguments, message):
    Path("other.csv").write_text("id,genre\nx,news\n")
    Path("plain.txt").write_text("Hello.")
    Path("key.html").write_text(CONLLU, "utf-8")
    code, _, err = run(*arguments.split())
    assert code == 1
    assert message in err
