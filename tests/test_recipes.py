"""The readers and generators of training data, on a few documents each."""

import importlib
import pkgutil
import random
from itertools import islice
from pathlib import Path

import pytest

from antecede import Document, Entity
from antecede.schemes.validation import structural_faults
from antecede.training.recipe import read_recipe

RECIPES = Path(__file__).parents[1] / "recipes"
RECIPE_PATHS = [
    path
    for path in sorted([*RECIPES.glob("*.toml"), *RECIPES.glob("gpu/*.toml")])
    if path.stem not in ("splits", "student")
]


def get_recipe_id(path):
    return path.relative_to(RECIPES).as_posix()


@pytest.fixture(scope="module")
def recipe():
    """Import a module of recipes/, which is no package."""
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(RECIPES)
        yield importlib.import_module


@pytest.fixture(scope="module")
def prepare(recipe):
    return recipe("prepare")


@pytest.fixture(scope="module")
def gum(prepare, corpora):
    return first(prepare.READERS["gum"](corpora), 4)


def first(documents, count):
    found = list(islice(documents, count))
    assert len(found) == count
    assert [fault for document in found for fault in structural_faults(document)] == []
    return found


def links(documents, kind):
    return [link for document in documents for link in document.links if link.kind == kind]


def test_every_corpus_is_gathered_under_its_own_name(prepare):
    modules = pkgutil.iter_modules([str(RECIPES / "corpora")])
    assert {module.name for module in modules if not module.ispkg} == {
        *prepare.CORPORA.split(),
        "full_treebanks",
        "novels",
    }
    assert sum(len(module.READERS) for module in prepare.MODULES) == len(prepare.READERS)


def test_the_manifest_has_a_table_for_every_reader_and_no_other(prepare):
    tables = {
        prepare.SPLIT_ALIASES.get(name, name) for name in prepare.READERS.keys() - prepare.UNSPLIT
    }
    assert tables | {"pdnc"} == prepare.manifest().keys()  # scorers/pdnc.py reads that table
    for name in prepare.READERS:
        assert prepare.get_split_table(name).keys() <= {"dev", "test", "excluded"}


def test_tokens_are_joined_as_they_are_typed(recipe):
    spacing = recipe("corpora.common.spacing")
    for tokens, join, expected in [
        ('" I do n\'t , " he said .', lambda t: spacing.english_text([t]), '"I don\'t," he said.'),
        (
            "Vient -il à l' école ?",
            lambda t: spacing.running_text([t], "fr"),
            "Vient-il à l'école ?",
        ),
        ("Je to 3 , 5 ( asi ) .", spacing.typed, "Je to 3,5 (asi)."),
    ]:
        text, spans = join(tokens.split())
        assert text == expected
        assert [text[start:end] for start, end in spans] == tokens.split()


def test_ellipsis_labels_fit_their_documents(recipe, gum):
    layer = recipe("corpora.layers.ellipsis")
    labels = layer.ellipsis_labels()
    elided = [own.anaphor for d in gum for own in labels.get(d.id, []) if own.elided]
    assert elided
    assert [link.anaphor.head for link in links(gum, "ellipsis")] == elided
    other = next(document for document in gum if document.id in labels)
    with pytest.raises(ValueError, match="does not fit"):
        layer.label_ellipses(Document("Another text.", other.id))


def test_sense_labels_lead_to_nouns(gum):
    nouns = [link.antecedents[0] for link in links(gum, "sense")]
    assert nouns
    assert {noun.document.words[noun.head].upos for noun in nouns} <= {"NOUN", "PROPN"}


@pytest.mark.parametrize("language", ["it", "pl", "ta"])
def test_labelled_anaphors_have_antecedents(prepare, corpora, language):
    for document in first(prepare.READERS[f"labelled_{language}"](corpora), 2):
        anaphors = [mention for mention in document.mentions if "anaphor" in mention.attributes]
        assert anaphors
        assert all(len(document.entities[mention.entity].mentions) > 1 for mention in anaphors)


@pytest.mark.parametrize("name", ["synthetic", "imperatives"])
def test_made_up_texts_have_chains(prepare, corpora, name):
    documents = first(prepare.READERS[name](corpora), 40)
    assert sum(any(e.mentions[1:] for e in document.entities) for document in documents) > 25


@pytest.mark.parametrize("kind", ["ellipsis", "sense"])
def test_generated_anaphors_follow_their_antecedents(prepare, gum, kind):
    found = links(first(prepare.DERIVED[kind](gum), 10), kind)
    assert len(found) > 5
    assert all(link.antecedents[0].head < link.anaphor.head for link in found)


@pytest.mark.parametrize(
    "path", [p for p in RECIPE_PATHS if not p.stem.startswith("multilingual")], ids=get_recipe_id
)
def test_english_recipes_use_only_credited_data_that_permits_commercial_use(path, monkeypatch):
    monkeypatch.setenv("ANTECEDE_WORK", "work")
    for corpus in read_recipe(path, check_paths=False).corpus:
        assert corpus.credit
        assert corpus.licence
        assert "NC" not in corpus.licence
        assert Path(corpus.path).stem not in ("gum-train", "gumbridge-train", "parcorfull-train")


@pytest.mark.parametrize("path", RECIPE_PATHS, ids=get_recipe_id)
def test_recipes_and_their_dependencies_use_prepared_corpora(path, prepare, monkeypatch):
    monkeypatch.setenv("ANTECEDE_WORK", "work")
    names = {*prepare.READERS, *prepare.DERIVED, *prepare.full_treebanks.TRAIN_READERS}
    names |= {"novels", "unlabelled", "projected_de", "projected_ru"}
    paths = [path]
    for recipe_path in paths:
        recipe = read_recipe(recipe_path, check_paths=False)
        assert recipe.name == recipe_path.stem
        assert {Path(corpus.path).stem.partition("-")[0] for corpus in recipe.corpus} <= names
        paths += [Path(source) for source in recipe.list_sources() if source.endswith(".toml")]


def test_novels_get_the_mentions_that_litbank_omits(recipe):
    source = Document.from_words([["The", "widow", "lit", "a", "candle", "."]])
    source.annotate([Entity([source.mention([0, 1])])])
    (derived,) = recipe("corpora.novels").derive_novels([source])
    assert [mention.text for mention in derived.mentions] == ["The widow", "a candle"]
    assert [mention.text for mention in source.mentions] == ["The widow"]


def test_unlabelled_text_is_sampled_at_several_lengths(recipe):
    sentence, rng = "The ship sailed north for many days.", random.Random(0)
    text = "\n\n".join([" ".join([sentence] * 5)] * 2)
    sample_passages = recipe("unlabelled").sample_passages
    samples = {pair for _ in range(200) for pair in sample_passages(text, "fiction_a", rng)}
    assert {passage.count(sentence) for _, passage in samples} == {1, 2, 3, 5, 10}
    assert {convention for convention, _ in samples} == {"gum", "litbank"}


def test_full_treebanks_leave_out_held_out_sentences(recipe, corpora):
    module = recipe("corpora.full_treebanks")
    if not (corpora / "full-treebanks").is_dir():
        pytest.skip("needs full-treebanks")
    (document,) = first(module.read_treebank("hu_szeged", corpora, set()), 1)
    held_out = module.hash_held_out_ngrams(corpora / "none", [document])
    (remaining,) = first(module.read_treebank("hu_szeged", corpora, held_out), 1)
    assert document.mentions
    assert remaining.text[:40] not in document.text
