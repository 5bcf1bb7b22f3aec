import json

from parsed import parsed

import antecede


def corpus(path):
    document = parsed(
        "Zorp/PROPN/2/nsubj/sg hummed/VERB/0/root//hum",
        "The/DET/2/det gizmo/NOUN/3/nsubj/sg hummed/VERB/0/root//hum",
        "Quux/PROPN/2/nsubj/sg hummed/VERB/0/root//hum",
    )
    kind = {"type": "object"}
    mentions = [document.mention(words, attributes=kind) for words in ([0], [2, 3], [5])]
    document.annotate([antecede.Entity(mentions)])
    antecede.write([document], path)


def test_harvested_tables_change_the_links_and_explain_them(run, tmp_path):
    corpus(tmp_path / "a.conllu")
    assert (
        "→" not in run("resolve", "a.conllu", "--model", "rules", "--explain", "--to", "text").out
    )
    assert run("harvest", "a.conllu", "-o", "own").code == 0
    assert "zorp\tobject/gizmo\t1\n" in (tmp_path / "own/names.tsv").read_text()
    assert (tmp_path / "own/isa.tsv").read_text() == "gizmo\tzorp\t1\n"
    explaining = "a.conllu", "--model", "own/rules.toml", "--explain"
    why = "rule metonymy: the table of metonyms"
    assert (
        f"Quux → Zorp  (0.50)\n        {why}\n" in run("resolve", *explaining, "--to", "text").out
    )
    assert json.loads(run("resolve", *explaining).out)["mentions"][2]["extra"]["explanation"] == why
    assert why in run("view", *explaining).out


def test_a_corpus_without_trees_is_parsed_and_edited_rules_are_kept(run, tmp_path):
    document = antecede.Document.from_words([["The", "old", "kettle", "broke", "."]])
    document.annotate(
        [antecede.Entity([document.mention(range(3), attributes={"type": "concrete"})])]
    )
    antecede.write([document], tmp_path / "a.json")
    (tmp_path / "rules.toml").write_text("# mine")
    assert run("harvest", "a.json", "-o", ".", "--lang", "en").code == 0
    assert (tmp_path / "heads.tsv").read_text() == "kettle\tobject/concrete\t1\n"
    assert (tmp_path / "rules.toml").read_text() == "# mine"


def test_a_corpus_without_annotation_is_an_error(run, tmp_path):
    antecede.write([parsed("Rain/NOUN/0/root")], tmp_path / "a.conllu")
    result = run("harvest", "a.conllu", "-o", "own")
    assert result.code == 1
    assert "nothing to harvest" in result.err
    assert not (tmp_path / "own").exists()
