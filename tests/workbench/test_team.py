from collections import Counter

import pytest

import antecede
from antecede import AntecedeError, Document
from antecede.workbench.project import team
from antecede.workbench.project.overview import Overview
from antecede.workbench.storage import shared_documents


def create_documents(count):
    return [
        Document.from_words([["Ana", *["w"] * index]], id=f"d{index}") for index in range(count)
    ]


@pytest.mark.parametrize(
    ("percent", "size", "expected"), [(0, 2, 0), (1, 2, 1), (25, 3, 5), (100, 2, 20)]
)
def test_assignment_has_the_overlap_and_balances_words(create_project, percent, size, expected):
    ana, *_ = create_project(create_documents(20))
    store = ana.store
    team.add_annotator(store, "eva")
    ana.switch_document(20).create_mentions("Ana")
    team.assign_documents(store, percent, size)
    assignments = team.get_assignments(store)
    assert Counter(map(len, assignments.values())) == Counter({size: expected, 1: 20 - expected})
    assert "ana" in assignments[20]
    loads = [
        sum(i for i in assignments if name in assignments[i]) for name in store.list_annotators()
    ]
    assert max(loads) - min(loads) <= 3
    visible = [item["id"] for item in Overview(store).report_progress("eva")["documents"]]
    assert visible == [i for i in range(1, 21) if team.can_open(store, i, "eva")]
    assert 0 < len(visible) < 20
    with pytest.raises(AntecedeError, match="at least 4 annotators"):
        team.assign_documents(store, 10, 4)


def test_undone_edit_of_a_gold_corpus_does_not_count(create_project):
    (document,) = create_documents(1)
    document.annotate([antecede.Entity([document.mention([0])])])
    ana, omar, _ = create_project(document)
    omar.apply_edit("set_finished", finished=True)
    ana.apply_edit("remove_annotation", target=ana.find_key("Ana"))
    ana.apply_edit("step_history", direction="undo")
    assert ana.store.list_active_annotators() == {1: ["omar"]}
    assert shared_documents(ana.store.path)[0] == ["omar"]


def test_reset_and_removal_are_reversible(create_project):
    ana, *_ = create_project(create_documents(1))
    ana.create_mentions("Ana")
    team.reset_layer(ana.store, 1, "ana")
    assert not ana.document.mentions
    ana.apply_edit("step_history", direction="undo")
    team.remove_annotator(ana.store, "ana")
    assert ana.store.list_active_annotators() == {1: []}
    team.add_annotator(ana.store, "ana")
    assert ana.store.list_active_annotators() == {1: ["ana"]}
