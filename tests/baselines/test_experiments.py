import json
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from support import ROOT, chains

import antecede
from antecede import AntecedeError
from antecede.baselines.experiments.config import Experiment
from antecede.baselines.features import noun_classes

sparse = pytest.importorskip("scipy.sparse")
pytest.importorskip("sklearn")
PAIR_FEATURES = 'features = ["string_match", "anaphor_pronoun", "antecedent_subject"]\n'
NO_REGULARIZATION = "cost = 100\nleast_leaf = 1\n"


def parse_results(result):
    assert result.code == 0, result.err
    return {row["system"]: row for row in json.loads(result.out)["results"]}


@pytest.mark.parametrize(
    ("learner", "decoder"),
    [
        *product(["logistic", "svm", "tree"], ["closest-first", "best-first"]),
        ("ranker", "best-first"),
    ],
)
def test_a_saved_model_resolves_and_explains(run_experiment, learner, decoder):
    text = f'{PAIR_FEATURES}{NO_REGULARIZATION}learner = "{learner}"\ndecoder = "{decoder}"'
    row = parse_results(run_experiment(text, "--json"))[learner]
    assert row["figures"] == {"conll": 100}
    key = antecede.read("test.jsonl")[0]
    document = antecede.load(row["model"], explain=True)(key)
    assert chains(document) == chains(key) == [["Ana", "she", "Ana"], ["Omar"] * 3]
    assert "string_match" in document.entities[1].mentions[1].extra["explanation"]
    assert not chains(antecede.load(row["model"], threshold=1)(key))


@pytest.mark.parametrize(
    ("task", "measure", "antecedent"),
    [("sense", "resolution", "a cup"), ("ellipsis", "tokens", "bought a cup")],
)
def test_link_tasks(run_experiment, task, measure, antecedent):
    text = f'task = "{task}"\nmeasures = ["{measure}"]\n{NO_REGULARIZATION}'
    row = parse_results(run_experiment(text, "--json"))["logistic"]
    assert row["figures"] == {measure: 100}
    (link,) = antecede.load(row["model"], explain=True)(antecede.read("test.jsonl")[0]).links
    assert (link.kind, link.antecedents[0].text) == (task, antecedent)
    assert "=" in link.extra["explanation"]


def test_joint_stages_and_oracles(run_experiment):
    text = f"""task = "ellipsis"\n{NO_REGULARIZATION}
        stage.all = {{ steps = ["target", "head", "boundary"], learner = "ranker" }}
        stage.key = {{ steps = ["target"], learner = "oracle" }}
        stage.nearest = {{ steps = ["head", "boundary"], learner = "first" }}
        system = [{{ name = "joint", stages = ["all"] }}, {{ stages = ["key", "nearest"] }}]"""
    joint, oracle = parse_results(run_experiment(text, "--json")).values()
    assert joint["figures"] == oracle["figures"] == {"tokens": 100}
    assert joint["model"]
    assert oracle["model"] is None


def test_connectives_get_both_arguments(run_experiment):
    text = """task = "connective"\nmeasures = ["arguments"]\nstages = ["any", "both"]
        stage.any = { steps = ["connective"], learner = "first" }
        stage.both = { steps = ["host", "antecedent"], learner = "ranker" }"""
    (row,) = parse_results(run_experiment(text, "--json")).values()
    (link,) = antecede.load(row["model"])(antecede.read("test.jsonl")[0]).links
    assert (link.antecedents[0].text, link.host.text) == ("Ana left", "Omar bought one")


def test_ablation_folds_and_the_table(run_experiment):
    result = run_experiment(
        f"{PAIR_FEATURES}{NO_REGULARIZATION}paper = {{ conll = 50 }}", "--ablate", "--folds", 2
    )
    lines = [" ".join(line.split()) for line in result.out.splitlines()]
    assert lines[0].startswith("2 folds of train: 8 documents")
    assert lines[2] == "logistic 100.0 (50.0)"
    assert lines[3].startswith("logistic without string_match")
    assert float(lines[3].split()[-1]) < 100
    assert [path.parent.name for path in Path("runs/x").glob("*/features.json")] == ["logistic"]


def test_custom_feature_code_needs_the_environment_variable(run_experiment, monkeypatch):
    code = "open('ran', 'w').close()\ndef initial(a, b):\n    return a.form[0] == b.form[0]\n"
    Path("mine.py").write_text(code)
    (row,) = parse_results(
        run_experiment(f'code = "mine.py"\nfeatures = ["initial"]\n{NO_REGULARIZATION}', "--json")
    ).values()
    Path("ran").unlink()
    with pytest.raises(AntecedeError, match="set ANTECEDE_FEATURES"):
        antecede.load(row["model"])
    assert not Path("ran").exists()
    monkeypatch.setenv("ANTECEDE_FEATURES", f"{row['model']}/features.py")
    assert ["Omar", "Omar", "Omar", "one"] in chains(
        antecede.load(row["model"])(antecede.read("test.jsonl")[0])
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('lerner = "svm"', "x.toml:3: there is no key 'lerner' (did you mean 'learner'?)"),
        ('\nlearner = "logistik"', "x.toml:4: there is no learner 'logistik' (did you mean"),
        (
            'features = [\n"gendr"]',
            "x.toml:4: there is no feature 'gendr' (did you mean 'gender'?)",
        ),
        ('measures = ["mux"]', "there is no measure 'mux'"),
        ("cost = -1", "x.toml:3: cost: expected"),
        ("system = 3", "x.toml:3: system: expected"),
        ("[[system]]\n[[system]]", "a unique name"),
        ('stages = ["s"]\nstage.s.steps = ["anaphor"]', "must cover the steps anaphor, antecedent"),
        ('learner = "lstm"', "x.toml:3: lstm needs task"),
        ('dev = "$NO_SUCH_VARIABLE/x"', "x.toml:3: set the environment variable NO_SUCH_VARIABLE"),
        ('dev = "train.jsonl"', "x.toml:1: train has no annotated documents"),
        ("folds = 9", "8 documents cannot make 9 folds"),
        ('code = "bad.py"\nfeatures = ["bad"]', "bad.py:2: ZeroDivisionError"),
        ('code = "bad.py"\nfeatures = ["invalid"]', "invalid returned nan"),
        ("features = [", "x.toml"),
    ],
)
def test_config_errors_have_a_location(run_experiment, text, message):
    Path("bad.py").write_text(
        "def bad(a):\n    return 1 / 0\ndef invalid(a):\n    return 1e999 * 0"
    )
    result = run_experiment(text)
    assert result.code == 1
    assert message in result.err


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("features/1", "features/9", "run the experiment again"), ('"anaphor",', "", "damaged")],
)
def test_invalid_model_is_rejected(run_experiment, old, new, message):
    run_experiment(PAIR_FEATURES)
    path = Path("runs/x/logistic/features.json")
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(AntecedeError, match=message):
        antecede.load(path.parent)


def test_a_corpus_without_trees_is_parsed_once(run_experiment):
    documents = antecede.read("test.jsonl")
    for word in (word for document in documents for word in document.words):
        word.head = word.upos = word.deprel = None
    antecede.write(documents, "test.jsonl")
    first, second = (
        run_experiment(PAIR_FEATURES + NO_REGULARIZATION),
        run_experiment(PAIR_FEATURES + NO_REGULARIZATION),
    )
    assert "parsing 48 words" in first.err
    assert (second.out, second.err) == (first.out, "")
    resolver = antecede.load("runs/x/logistic")
    assert chains(resolver("Omar left early. Later Eva met Omar.")) == [["Omar", "Omar"]]
    assert not resolver("").mentions


@pytest.mark.parametrize("encoder", ["max", "convolution", "lstm"])
def test_neural_rankers(run_experiment, encoder):
    pytest.importorskip("torch")
    text = f"""mentions = "gold"\nmeasures = ["accuracy:head-match"]\nstages = ["a", "b"]
        stage.a = {{ steps = ["anaphor"], features = ["anaphor_words"] }}
        stage.b = {{ steps = ["antecedent"], learner = "{encoder}", embedding = 8, epochs = 4 }}"""
    (row,) = parse_results(run_experiment(text, "--json")).values()
    resolver = antecede.load(row["model"], scheme="gum")
    for document in resolver.pipe(antecede.read("test.jsonl")):
        named = [m for m in document.mentions if m.antecedent and m.text.istitle()]
        assert named
        assert all(m.antecedent.text in (m.text, "she") for m in named)


def test_the_parse_cache_key_follows_the_model_files(tmp_path):
    from antecede.baselines.experiments.corpora import _hash_model_files

    (tmp_path / "model.json").write_text("{}")
    hashes = []
    for weights in b"old", b"new", b"old":
        (tmp_path / "encoder.onnx").write_bytes(weights)
        hashes.append(_hash_model_files(str(tmp_path)))
    assert hashes[0] == hashes[2] != hashes[1]


def test_pretrained_vectors_are_closer_for_related_words():
    pytest.importorskip("onnx")
    from antecede.baselines.experiments.word_vectors import compute_word_vectors

    vectors = compute_word_vectors("fast", ["wugs"], 32)
    assert vectors["wugs"].shape == (32,)
    assert vectors["mother"] @ vectors["father"] > vectors["mother"] @ vectors["although"] + 10


def test_word_clusters_from_a_model_group_related_words():
    pytest.importorskip("onnx")
    from antecede.baselines.experiments.learners import induce_word_clusters

    words = ["mother", "father", "monday", "tuesday"]
    documents = [antecede.Document.from_words([words])]
    clusters = induce_word_clusters(documents, 50, antecede.get_model("fast"))
    assert clusters["monday"] == clusters["tuesday"] != clusters["mother"]
    assert "friday" in clusters  # the model's vocabulary extends that of the documents


def test_the_ranker_minimises_the_domination_loss():
    from antecede.baselines.experiments.learners import _fit_ranker

    rows = np.random.default_rng(0).normal(size=(7, 3))
    labels = np.array([1, 0, 1, 0, 0, 1, 0], bool)

    def compute_loss(weights):
        scores = rows @ weights
        pairs = (0, [1, 3]), (2, [1, 3]), (5, [4, 6])
        return (
            sum(np.log1p(np.exp(scores[j] - scores[i]).sum()) for i, j in pairs)
            + weights @ weights / 2
        )

    best = _fit_ranker(sparse.csr_matrix(rows), labels, np.array([0, 4]), 1)
    assert all(
        compute_loss(best) < compute_loss(best + step)
        for step in [*np.eye(3) / 99, *np.eye(3) / -99]
    )


def test_wordnet_is_optional(monkeypatch, tmp_path):
    monkeypatch.setenv("WNSEARCHDIR", str(tmp_path))
    monkeypatch.setattr(noun_classes, "_load_wordnet", noun_classes._load_wordnet.__wrapped__)
    with pytest.warns(antecede.AntecedeWarning, match="WordNet is missing"):
        assert noun_classes.get_noun_class.__wrapped__("cook") is None
    (tmp_path / "index.noun").write_text("cook n 1 1 @ 1 0 00000000\n")
    (tmp_path / "data.noun").write_text("00000000 18 n 01 cook\n")
    assert noun_classes.get_noun_class.__wrapped__("cook") == "person"


@pytest.mark.parametrize(
    "path", sorted((ROOT / "experiments").glob("*.toml")), ids=lambda p: p.stem
)
def test_shipped_experiments_are_valid(path):
    assert len(Experiment(path, {}).systems) > 2
