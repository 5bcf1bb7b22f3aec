"""Whole runs, on a tiny random encoder so that nothing is downloaded."""

import itertools
import json
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch
from safetensors.torch import load_file, save_file
from support import CONLLU, STORY, chains

import antecede
from antecede.resolvers.neural.config import ModelConfig
from antecede.resolvers.neural.model import Model
from antecede.resolvers.neural.resolver import NeuralResolver
from antecede.resolvers.options import Options
from antecede.training.corpora import read_sample
from antecede.training.labelling import Labeller
from antecede.training.recipe import CorpusConfig, read_recipe
from antecede.training.record import RunRecord
from antecede.training.run import export_checkpoint
from antecede.training.trainer import Trainer
from antecede.training.weights import load_network

TEXT = "Ana bought a bike. She likes it."
RECIPE = """
name = "tiny"
dev = "full.json"
evaluations = 2
network = {encoder = "encoder", width = 32, window = 32}
optimiser = {step_words = 8, encoder_rate = 3e-3, output_rate = 3e-3}
[[corpus]]
path = "full.json"
passes = 120
[[corpus]]
path = "other.conllu"
convention = "other"
layers = ["tree", "mentions", "links"]
passes = 5
"""
CALIBRATION = """
[[calibration]]
path = "full.json"
scheme = "gum"
kinds = ["new"]
[[calibration]]
path = "full.json"
exclude = ["*"]
"""
STUDENT_RECIPE = """
name = "student"
teacher = "tiny.toml"
network = {encoder = "encoder", width = 16, window = 32}
optimiser = {step_words = 8}
corpus = [{path = "raw.jsonl", labelled_by = "tiny.toml", passes = 2}]
"""


@pytest.fixture
def recipe(tmp_path, resolver, write_encoder):
    write_encoder(tmp_path / "encoder")
    antecede.write(resolver(TEXT), tmp_path / "full.json")
    (tmp_path / "other.conllu").write_text(CONLLU)
    (tmp_path / "tiny.toml").write_text(RECIPE)
    return tmp_path / "tiny.toml"


def test_it_learns_and_exports_a_model_that_resolve_loads(run, recipe):
    code, out, err = run("train", recipe)
    assert (code, out) == (0, "runs/tiny/model\n")
    assert "other.conllu: 15 words; links, mentions, tree" in err
    assert "| LAS from raw text | 100.0 |" in Path("runs/tiny/model/README.md").read_text()
    Path("a.txt").write_text(TEXT)
    assert run("resolve", "a.txt", "--model", "runs/tiny/model", "-o", "a.json").code == 0
    assert chains(antecede.read("a.json")[0]) == [["Ana", "She"], ["a bike", "it"]]

    recipe.write_text(RECIPE.replace("passes = 5", "passes = 6"))
    assert "another recipe or other data" in run("train", recipe).err

    assert ModelConfig.read(Path("runs/tiny/model")).calibration.keys() == {"identity", "new"}
    recipe.write_text(RECIPE + CALIBRATION)
    assert run("train", recipe, "--export-only").code == 0
    assert ModelConfig.read(Path("runs/tiny/model")).calibration.keys() == {"new"}

    Path("runs/tiny/model/notes.md").write_text("mine")
    assert "notes.md: the export would replace" in run("train", recipe, "--export-only").err
    assert Path("runs/tiny/model/notes.md").exists()


@pytest.mark.parametrize("name", ["model/a.py", "adapters/a.py", "model", "model.json", "run.json"])
def test_a_run_replaces_nothing_that_a_user_wrote(run, recipe, name):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("{}")
    code, _, err = run("train", recipe, "-o", ".")
    assert (code, name in err, Path(name).read_text()) == (1, True, "{}")
    assert not Path("checkpoint.safetensors").exists()


def test_resuming_requires_the_same_annotation_and_initial_weights(recipe, tmp_path):
    def train_step(name, text):
        recipe.write_text(text)
        Trainer(read_recipe(recipe), tmp_path / name).train(1, lambda *_: None)

    train_step("a", RECIPE)
    train_step("b", "seed = 2" + RECIPE)
    train_step("c", 'start_from = "a"' + RECIPE)
    train_step("c", 'start_from = "a"' + RECIPE.replace("passes = 5", 'passes = 5\ncredit = "x"'))
    with pytest.raises(antecede.AntecedeError, match="other initial weights"):
        train_step("c", 'start_from = "b"' + RECIPE)

    (document,) = antecede.read(tmp_path / "full.json")
    ana, bike, she, it = (m for m in document.mentions if m.entity is not None)
    document.annotate([antecede.Entity([ana, it]), antecede.Entity([bike, she])])
    antecede.write(document, tmp_path / "full.json")
    with pytest.raises(antecede.AntecedeError, match="other data"):
        train_step("a", RECIPE)


def test_a_checkpoint_without_a_content_hash_or_statistics_resumes(recipe, tmp_path):
    trainer = Trainer(read_recipe(recipe), tmp_path / "run")
    trainer.train(3, lambda *_: None)
    tensors = {k: v.clone() for k, v in load_file(tmp_path / "run/checkpoint.safetensors").items()}
    metadata = {"step": "3", "fingerprint": trainer._fingerprint.settings}
    save_file(tensors, tmp_path / "run/checkpoint.safetensors", metadata)
    resumed = Trainer(read_recipe(recipe), tmp_path / "run")
    assert (resumed.step, resumed.statistics.word_counts) == (3, trainer.statistics.word_counts)


def test_a_time_limit_skips_batches_and_keeps_the_corpus_proportions(recipe, tmp_path, monkeypatch):
    clock = SimpleNamespace(monotonic=itertools.count().__next__)  # one second a step
    monkeypatch.setattr("antecede.training.trainer.time", clock)
    text = RECIPE.replace("passes = 5", "passes = 40\nduring = [0.7, 1]")
    recipe.write_text("time_limit = 20" + text)
    trainer = Trainer(read_recipe(recipe), tmp_path / "run")
    trainer.train(len(trainer.steps), lambda *_: None)
    record = RunRecord.read(tmp_path / "run")
    assert (record.steps, record.seconds, trainer.step) == (20, 20, len(trainer.steps))
    assert all(0 < corpus.epochs < 20 for corpus in record.corpora)


def test_one_command_builds_the_teacher_labels_text_and_trains_the_student(run, recipe, tmp_path):
    recipe.write_text(
        RECIPE.replace("passes = 120", "passes = 10").replace('dev = "full.json"', "")
    )
    (tmp_path / "raw.jsonl").write_text((json.dumps({"text": TEXT}) + "\n") * 3)
    student = tmp_path / "student.toml"
    student.write_text(STUDENT_RECIPE)
    code, out, err = run("train", student)
    assert (code, out) == (0, "runs/student/model\n"), err
    (shard,) = Path("runs/.labels").glob("raw-*/*.jsonl")
    assert [len(document.words) for document in antecede.read(shard)] == [9, 9, 9]
    card = Path("runs/student/model/README.md").read_text()
    assert "- Teacher: `tiny`" in card
    assert "- Training: 6 steps on 54 words in " in card
    assert "- Model-labelled text: 54 of those words, labelled by `tiny`" in card
    assert "| other.conllu | not stated |" in card

    written = [shard, Path("runs/tiny/checkpoint.safetensors"), Path("runs/tiny/model/README.md")]
    times = [path.stat().st_mtime_ns for path in written]
    recipe.rename("student-teacher.toml")
    assert "tiny.toml does not exist" in run("train", student).err
    Path("student-teacher.toml").rename(recipe)
    assert "tiny is already trained" in run("train", student, "-o", "again").err
    assert times == [path.stat().st_mtime_ns for path in written]


def test_a_sample_is_the_same_subset_in_document_order(tmp_path):
    documents = [antecede.Document("A text.", f"{index:02}") for index in range(20)]
    antecede.write(documents, tmp_path / "raw.jsonl")
    small, repeated, large = (
        [d.id for d in read_sample(CorpusConfig(path=str(tmp_path / "raw.jsonl"), sample=sample))]
        for sample in (0.25, 0.25, 0.5)
    )
    assert (len(small), len(large)) == (5, 10)
    assert small == repeated == sorted(small) != [d.id for d in documents[:5]]
    assert set(small) < set(large)


def test_pruning_keeps_the_first_units_of_a_wider_model(recipe, tmp_path):
    wide = Trainer(read_recipe(recipe), tmp_path / "wide")
    wide.train(2, lambda *_: None)
    narrow = read_recipe(recipe)
    narrow.start_from, narrow.network.width = str(tmp_path / "wide"), 8
    narrow.network.feed_forward = 8
    with pytest.raises(antecede.AntecedeError, match="shape mismatch"):
        Trainer(narrow, tmp_path / "narrow")
    narrow.prune = True
    pruned = Trainer(narrow, tmp_path / "narrow")
    name = "outputs.mentions.describe.weight"
    assert pruned.network.get_parameter(name).equal(wide.network.get_parameter(name)[:8])
    name = "encoder.layers.0.narrow.weight"
    assert pruned.network.get_parameter(name).equal(wide.network.get_parameter(name)[:, :8])
    pruned.train(1, lambda *_: None)
    exported = load_network(export_checkpoint(tmp_path / "narrow")[0])
    assert exported.get_parameter(name).shape[1] == 8


def test_an_encoder_rate_of_zero_trains_only_the_heads(recipe, tmp_path):
    recipe.write_text(RECIPE.replace("encoder_rate = 3e-3", "encoder_rate = 0"))
    trainer = Trainer(read_recipe(recipe), tmp_path / "run")
    initial = {name: weight.clone() for name, weight in trainer.network.named_parameters()}
    trainer.train(3, lambda *_: None)
    changed = [
        n for n, weight in trainer.network.named_parameters() if not weight.equal(initial[n])
    ]
    assert {name.partition(".")[0] for name in changed} == {"outputs"}


def test_a_later_run_appends_its_new_tags_and_relations(recipe, resolver, tmp_path):
    first = Trainer(read_recipe(recipe), tmp_path / "first")
    first.train(2, lambda *_: None)
    document = resolver(TEXT)
    document.words[0].deprel, document.words[0].xpos = "nsubj:new", "NEW"
    antecede.write(document, tmp_path / "full.json")
    later = read_recipe(recipe)
    later.start_from = str(tmp_path / "first")
    second = Trainer(later, tmp_path / "second")
    assert second.config.labels["deprel"] == [*first.config.labels["deprel"], "nsubj:new"]
    assert second.config.labels["xpos"] == [*first.config.labels["xpos"], "NEW"]
    name = "outputs.tree.label.2.weight"
    assert second.network.get_parameter(name)[:-1].equal(first.network.get_parameter(name))


def test_batched_labelling_matches_the_resolver(recipe, tmp_path):
    Trainer(read_recipe(recipe), tmp_path / "run").train(20, lambda *_: None)
    documents = [antecede.Document(text) for text in (STORY * 3, "", TEXT)]
    labeller = Labeller(tmp_path / "run", "default", torch.device("cpu"))
    network = load_network(tmp_path / "run")
    resolver = NeuralResolver(Model(network.config, network.windower, network.run_graph), Options())
    for actual, document in zip(labeller.label_documents(documents, "en"), documents, strict=True):
        expected = resolver(document)
        assert (actual.words, chains(actual)) == (expected.words, chains(expected))


def test_finetuning_improves_the_held_out_score(run, recipe, resolver):
    recipe.write_text(RECIPE.replace("passes = 120", "passes = 3").replace('dev = "full.json"', ""))
    assert run("train", recipe).code == 0
    Path("runs/tiny/model/network.json").unlink()  # as in a model of antecede 0.2
    names = ["Ana", "Eva", "Ida", "Mia", "Zoe"]
    documents = [resolver(antecede.Document(TEXT.replace("Ana", name), name)) for name in names]
    antecede.write([*documents, antecede.Document("Not annotated.", "blank")], "gold.jsonl")
    arguments = "finetune", "gold.jsonl", "--model", "runs/tiny/model", "-o", "tuned"
    with pytest.MonkeyPatch.context() as patch:  # the default rates suit a pretrained model
        patch.setattr("antecede.training.finetuning._HEAD_RATE", 5e-3)
        patch.setattr("antecede.training.finetuning._STEP_WORDS", 30)
        code, out, err = run(*arguments, "--epochs", "40", "--threads", "1")
    assert (code, out) == (0, "tuned/model\n"), err
    assert "skipped 1 documents that have no entities, such as blank" in err
    assert "4 trained on, 1 held out" in err
    assert "0.0 before, 100.0 after" in err
    assert chains(antecede.load("tuned/model")(TEXT)) == [["Ana", "She"], ["a bike", "it"]]
    assert "both trained on and held out" in run(*arguments, "--held-out", "gold.jsonl").err
    assert "below 1, not 20" in run(*arguments, "--held-out", "20").err


def test_a_resumed_run_ends_with_the_same_weights(recipe, tmp_path):
    def train(name, *stops):
        for stop in stops:
            Trainer(read_recipe(recipe), tmp_path / name).train(stop, lambda *_: None)
        return load_file(tmp_path / name / "checkpoint.safetensors")

    whole, resumed = train("whole", 30), train("resumed", 11, 30)
    assert whole.keys() == resumed.keys()
    assert all(torch.equal(whole[name], resumed[name]) for name in whole)


def test_two_workers_take_the_steps_that_one_takes(run, recipe):
    exact = "step_words = 40, encoder_dropout = 0, output_dropout = 0"
    no_noise = "noise = {lower = 0, upper = 0, quotes = 0, spaces = 0, speakers = 0}\n"
    text = RECIPE.replace("step_words = 8", exact).partition("passes = 120")[0]
    recipe.write_text(no_noise + text + 'passes = 30\nlayers = ["sentences", "upos", "tree"]')
    assert run("train", recipe, "-o", "two", "--workers", "2").code == 0
    single_process = Trainer(read_recipe(recipe), Path("one"))
    single_process.train(len(single_process.steps), lambda *_: None)
    one, two = (load_file(f"{name}/checkpoint.safetensors") for name in ("one", "two"))
    assert one["encoder.shapes.weight"].abs().max() > 0.005
    assert torch.allclose(one["encoder.shapes.weight"], two["encoder.shapes.weight"], atol=1e-4)


def test_a_student_comes_to_agree_with_its_teacher(recipe, tmp_path):
    def train(name):
        history = []
        trainer = Trainer(read_recipe(recipe), tmp_path / name)
        trainer.train(len(trainer.steps), lambda _, losses: history.append(losses))
        return [losses for losses in history if "vectors" in losses]

    assert train("teacher") == []
    recipe.write_text('teacher = "teacher"\nseed = 2' + RECIPE)
    first, *_, last = train("student")
    for name in "vectors", "soft mentions", "soft identity":
        assert last[name] < first[name]
    recipe.write_text('teacher = "teacher"' + RECIPE.replace('"other"', '"third"'))
    with pytest.raises(antecede.AntecedeError, match="has not learned: third"):
        train("third")


def test_merged_adapters_in_float_give_what_torch_gives(run, recipe):
    recipe.write_text(RECIPE.replace("width = 32", "width = 32, adapter_rank = 2"))
    assert run("train", recipe, "--float").code == 0
    trainer = Trainer(read_recipe(recipe), Path("runs/tiny"))
    trainer.config.calibration = Model.load("runs/tiny/model-float").config.calibration
    model = Model(trainer.config, trainer.network.windower, trainer.network.eval().run_graph)
    expected = NeuralResolver(model, Options(link_threshold=0))(STORY)
    actual = antecede.load("runs/tiny/model-float", link_threshold=0)(STORY)
    assert actual.words == expected.words
    assert [m.confidence for m in actual.mentions] == pytest.approx(
        [m.confidence for m in expected.mentions], abs=0.002
    )


def test_a_model_predicts_no_layer_that_it_did_not_learn(run, recipe):
    recipe.write_text(RECIPE.replace("passes = 120", 'layers = ["mentions"]'))
    assert run("train", recipe).code == 0
    words = antecede.load("runs/tiny/model")(TEXT).words
    assert {(word.upos, word.lemma) for word in words} == {(None, None)}
    assert all(word.deprel for word in words)


@pytest.mark.parametrize(
    ("old", "new", "arguments", "message"),
    [
        ("width", "wdith", [], "unknown field `wdith`"),
        ('"tiny"', "tiny", [], "line 2"),
        ("other.conllu", "$NOWHERE_SET/a", [], "set the environment variable NOWHERE_SET"),
        ("other.conllu", "gone.conllu", [], "gone.conllu does not exist"),
        ("evaluations = 2", 'include = ["tiny.toml"]', [], "includes itself"),
        ("evaluations = 2", 'teacher = "tiny.toml"', [], "depends on itself"),
        ("passes = 5", 'dataset = "gum"', [], "dataset 'gum', which is not defined"),
        ("passes = 5", "during = [0.5, 0.2]", [], "ends before it starts"),
        ("width", "feed_forward = 8, adapter_rank = 2, width", [], "needs an adapter_rank of 0"),
        ("", "", ["--device", "abacus"], "cannot use --device abacus"),
    ],
)
def test_an_invalid_recipe_gets_a_message(run, recipe, old, new, arguments, message):
    recipe.write_text(RECIPE.replace(old, new))
    code, _, err = run("train", recipe, *arguments)
    assert (code, message in err) == (1, True)


def test_includes_are_merged_with_paths_relative_to_each_file(tmp_path):
    (tmp_path / "shared").mkdir()
    (tmp_path / "shared/base.toml").write_text("""
        seed = 5
        network = {width = 64, window = 40}
        dataset.news = {path = "news.conllu", credit = "News", passes = 9}
        corpus = [{dataset = "news"}]
    """)
    (tmp_path / "top.toml").write_text("""
        include = ["shared/base.toml"]
        name = "top"
        network = {width = 16}
        corpus = [{dataset = "news", passes = 2}]
    """)
    recipe = read_recipe(tmp_path / "top.toml", check_paths=False)
    assert (recipe.seed, recipe.network.width, recipe.network.window) == (5, 16, 40)
    path = str((tmp_path / "shared/news.conllu").resolve())
    actual = [(corpus.path, corpus.credit, corpus.passes) for corpus in recipe.corpus]
    assert actual == [(path, "News", 9), (path, "News", 2)]
