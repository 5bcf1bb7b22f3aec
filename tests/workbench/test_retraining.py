import pytest
from msgspec.structs import replace
from support import chains, every_kind, wait_until

from antecede import AntecedeError, Document, Entity
from antecede.formats import render
from antecede.workbench.project import retraining, suggestions, training_runs
from antecede.workbench.project.importer import load_resolver
from antecede.workbench.storage import load_document
from antecede.workbench.storage.store import ConflictError

SENTENCES = [["Ana", "met", "Omar"], ["She", "thanked", "him"], ["He", "left", "her"]]


def predict_chains(document, *entities):
    """Stand in for a model. Each entity is a list of word indices."""
    document.annotate(
        Entity([document.mention([index], confidence=0.5) for index in indices])
        for indices in entities
    )
    return document


def create_document(name="d"):
    return predict_chains(Document.from_words(SENTENCES, id=name), [0, 5], [2, 3, 8])


def refresh_suggestions(store, run_id=1):
    def resolve(document):
        return predict_chains(document, [0, 3, 8], [2, 5, 6])

    suggestions.refresh_document(store, 1, resolve, run_id, markables_only=False)


def list_suggested_chains(client):
    return chains(load_document(client.store, 1, client.name, suggestions=True))


def test_refresh_replaces_only_untouched_sentences(create_project):
    ana, omar, _ = create_project(create_document(), "antecede")
    ana.apply_edit("remove_annotation", target=ana.find_key("him"))
    ana.apply_edit("move_mention", mention=ana.find_key("She"), target=ana.find_key("Ana"))
    confirmed, stale_layer = [*render([ana.document], "json")], omar.layer
    for run_id in 1, 2:
        refresh_suggestions(ana.store, run_id)
        assert [*render([ana.document], "json")] == confirmed
        assert list_suggested_chains(ana) == [["Ana", "She", "her"], ["Omar", "He"]]
        assert list_suggested_chains(omar) == [["Ana", "She", "her"], ["Omar", "him", "He"]]
    with pytest.raises(ConflictError):
        omar.store.commit_changes(stale_layer, {}, "stale", {})
    for _ in range(2):
        ana.apply_edit("step_history", direction="undo")
    assert list_suggested_chains(ana) == [["Ana", "him", "her"], ["Omar", "She", "He"]]


def test_refresh_leaves_a_finished_layer_and_follows_split_words(create_project):
    ana, omar, _ = create_project(create_document(), "antecede")
    ana.apply_edit("set_finished", finished=True)
    omar.apply_edit("join_words", position=omar.find_intervals("Ana")[0][0])
    omar.apply_edit("split_word", position=omar.find_intervals("Omar")[0][0], parts=["Om ar"])
    rows = ana.layer.rows
    refresh_suggestions(ana.store)
    assert ana.layer.rows == rows
    assert list_suggested_chains(omar) == [["Ana met", "She", "her"], ["ar", "him", "He"]]


def test_refresh_keeps_links_valid_whichever_mention_is_confirmed(create_project):
    ana, *_ = create_project(every_kind(), "antecede")
    link_count = len(every_kind().links)
    for run_id, phrase in enumerate(["the roof", "That", "They"], 1):
        ana.apply_edit("confirm_annotation", target=ana.find_key(phrase))
        suggestions.refresh_document(ana.store, 1, lambda _: every_kind(), run_id, False)
        document = load_document(ana.store, 1, "ana", suggestions=True)
        assert (chains(document), len(document.links)) == (chains(every_kind()), link_count)


def finish_documents(client, document_ids):
    for document_id in document_ids:
        client.switch_document(document_id).apply_edit(
            "set_finished", finished=True, accept_suggestions=True
        )


def test_held_out_documents_were_never_trained_on(create_project, tmp_path):
    ana, _, gold = create_project([create_document(f"d{index}") for index in range(10)])
    with pytest.raises(AntecedeError, match="needs 2 finished documents"):
        retraining.plan_run(ana.store)
    finish_documents(ana, range(1, 6))
    gold.apply_edit("accept_agreed")
    finish_documents(gold, [1])
    first = retraining.plan_run(ana.store)
    assert (len(first.train), len(first.held_out)) == (4, 1)
    assert (first.train | first.held_out)[1] == "gold"
    (tmp_path / "model").mkdir()
    training_runs.save_run(ana.store, replace(first, state="adopted", model_directory="model"))
    with pytest.raises(AntecedeError, match="no finished document has changed"):
        retraining.plan_run(ana.store)
    finish_documents(ana, range(6, 11))
    second = retraining.plan_run(ana.store)
    assert len(second.held_out) == 2
    assert second.held_out.keys() > first.held_out.keys()
    assert second.held_out.keys().isdisjoint(first.train)


def test_killed_run_changes_nothing_and_is_resumed(create_project):
    pytest.importorskip("torch")
    documents = [create_document("a"), create_document("b")]
    documents[1].text = documents[1].text.replace("Ana", "Eva")
    documents[1].words[0].form = "Eva"
    for document in documents:
        document.language = "en"
    ana, *_ = create_project(documents, "antecede")
    finish_documents(ana, [1, 2])
    rows, adoptions = ana.layer.rows, []
    retrainer = retraining.Retrainer(ana.store, lambda: adoptions.append(True), epochs=1)
    retrainer.start_run()
    with pytest.raises(AntecedeError, match="running already"):
        retrainer.start_run()
    retrainer.stop_run()
    retrainer.start_run()
    wait_until(lambda: not retrainer.is_running, 600)
    killed, run = retrainer.get_status()["runs"]
    assert (killed.state, killed.fingerprint, run.error) == ("interrupted", run.fingerprint, None)
    is_better = run.new_score > run.current_score
    assert run.state == ("adopted" if is_better else "rejected")
    assert bool(adoptions) == bool(training_runs.find_adopted_run(ana.store)) == is_better
    assert ana.layer.rows == rows


@pytest.mark.parametrize(("model", "expected"), [("fast", "litbank"), (".antecede-models/a", None)])
def test_retrained_model_uses_its_default_convention(create_project, monkeypatch, model, expected):
    store = create_project(create_document(), "litbank")[0].store
    monkeypatch.setattr("antecede.load", lambda _, scheme: scheme)
    assert load_resolver(store, model).conventions.learned == expected
