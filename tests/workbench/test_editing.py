import random
from contextlib import suppress
from itertools import pairwise

import pytest
from support import CONLLU, chains, every_kind

import antecede
from antecede import AntecedeError, Document
from antecede.formats import render
from antecede.formats.from_spans import with_sentences
from antecede.schemes.validation import structural_faults
from antecede.workbench.operations import validation
from antecede.workbench.storage.rows import LinkRow, MentionRow, RestoreRow, filter_rows

STORY = "Ana met 😀 Omar. They saw a house that day by the river. The roof leaked. That upset her."


def create_document(text=STORY):
    return with_sentences(Document(text, language="en"))


def test_set_span_and_minimal_span(create_project):
    ana, omar, _ = create_project(create_document())
    (house,) = ana.create_mentions("a house")
    ana.apply_edit(
        "set_span",
        mention=house,
        at=ana.find_intervals("a house") + ana.find_intervals("by the river"),
    )
    ana.apply_edit("set_minimal_span", mention=house, at=ana.find_intervals("house"))
    (mention,) = ana.document.mentions
    assert (mention.text, STORY[slice(*mention.head_span)]) == ("a house … by the river", "house")
    with pytest.raises(AntecedeError, match="inside the mention"):
        ana.apply_edit("set_minimal_span", mention=house, at=ana.find_intervals("day"))
    assert not omar.document.mentions


def test_entities_and_links(create_project):
    ana, *_ = create_project(create_document())
    a, o, they, house, roof, that, her = ana.create_mentions(
        *["Ana", "Omar", "They", "a house", "The roof", "That", "her"]
    )
    ana.apply_edit("set_antecedent", mention=her, target=o)
    ana.apply_edit("set_antecedent", mention=her, target=a)
    ana.apply_edit("edit_second_reading", mention=her, target=o)
    for target in o, a:
        ana.apply_edit("link_mentions", mention=they, kind="split", target=target)
    ana.apply_edit(
        "link_mentions", mention=that, kind="deixis", target=ana.find_intervals("The roof leaked")
    )
    ana.apply_edit("link_mentions", mention=roof, kind="bridging", target=house)
    link = next(
        key for key, row in ana.layer.rows.items() if getattr(row, "kind", "") == "bridging"
    )
    ana.apply_edit("set_labels", link=link, labels=["part-of"])
    with pytest.raises(AntecedeError, match="did you mean 'part-of'"):
        ana.apply_edit("set_labels", link=link, labels=["part-off"])
    document = ana.document
    assert chains(document) == [["Ana", "her"]]
    assert [(x.kind, [*map(str, x.antecedents)], x.relations) for x in document.links] == [
        ("split", ["Ana", "Omar"], []),
        ("bridging", ["a house"], ["part-of"]),
        ("deixis", ["The roof leaked"], []),
    ]
    assert str(document.mentions[-1].alternative.antecedents[0]) == "Omar"
    assert not ana.issues
    ana.apply_edit("set_antecedent", mention=roof, target=house, merge=True)
    assert ana.issues == {link: ["the bridging link from 'The roof' points into its own entity"]}
    ana.apply_edit("detach_mention", mention=roof, include_later=True)
    ana.apply_edit("remove_annotation", target=that)
    assert not ana.issues
    assert "The roof leaked" not in map(str, ana.document.mentions)
    ana.apply_edit("detach_mention", mention=her)
    assert ana.document.mentions[-1].alternative


def test_dependent_attributes(create_project):
    ana, *_ = create_project(create_document())
    first, her = ana.create_mentions("Ana", "her")
    ana.apply_edit("set_antecedent", mention=her, target=first)
    for name, value in ("ref_type", "phrase"), ("phrase_antecedent", "single_phrase"):
        ana.apply_edit("set_attribute", mention=her, name=name, value=value)
    ana.apply_edit("set_attribute", mention=her, name="reference", value="non_referring")
    mention = ana.document.mentions[1]
    assert (mention.attributes, mention.entity) == ({"reference": "non_referring"}, None)
    with pytest.raises(AntecedeError, match="does not apply"):
        ana.apply_edit("set_attribute", mention=her, name="type", value="person")


def test_export_omits_unconfirmed_suggestions(create_project, tmp_path):
    ana, *_ = create_project(every_kind(), "antecede")
    ana.apply_edit("confirm_annotation", target=ana.find_key("the roof"))
    with pytest.warns(antecede.AntecedeWarning) as caught:
        (confirmed,), (whole,) = map(antecede.read, [tmp_path, f"{tmp_path}@ana+suggestions"])
    assert "suggestions that nobody confirmed" in str(caught[0].message)
    assert [*map(str, confirmed.mentions)] == ["a house near the river", "the roof"]
    assert [(link.kind, link.confidence) for link in confirmed.links] == [("bridging", None)]
    marks = {str(m): m.attributes.get("suggested") for m in whole.mentions}
    assert (marks["the roof"], marks["They"]) == (None, "mention+split")


def test_word_edits_apply_to_all_layers(create_project):
    ana, omar, _ = create_project(
        Document.from_words(map(str.split, ["See New York .", "Tamil தமிழ்நாடு is big"]))
    )
    omar.create_mentions("York", "தமிழ்நாடு")
    with pytest.raises(AntecedeError, match="cut a letter"):
        ana.apply_edit(
            "split_word", position=ana.find_intervals("தமிழ்நாடு")[0][0], parts=["தம", "ிழ்நாடு"]
        )
    ana.apply_edit("split_word", position=ana.find_intervals("தமிழ்நாடு")[0][0], parts=["தமிழ் நாடு"])
    ana.apply_edit("toggle_sentence_break", position=ana.find_intervals("Tamil")[0][0])
    ana.apply_edit("join_words", position=ana.find_intervals("New")[0][0])
    document = omar.document
    assert [(m.text, len(m.words)) for m in document.mentions] == [("New York", 1), ("தமிழ்நாடு", 2)]
    assert len(document.sentences) == 1
    ana.apply_edit("step_history", direction="undo")
    assert omar.document.mentions[0].text == "York"
    omar.apply_edit("toggle_sentence_break", position=ana.find_intervals("is")[0][0])
    ana.apply_edit(
        "step_history", direction="undo"
    )  # skipped, because Omar has changed that sentence since
    assert [s.start for s in ana.document.sentences] == [0, 7]


def test_word_edits_preserve_trees_and_spacing(create_project, tmp_path):
    (path := tmp_path / "a.conllu").write_text(CONLLU)
    ana, *_ = create_project(antecede.read(path)[0], "corefud")
    ana.apply_edit(
        "split_word", position=ana.find_intervals("yesterday")[0][0], parts=["yester", "day"]
    )
    ana.apply_edit("join_words", position=ana.find_intervals("Omar")[0][0])
    ana.apply_edit("toggle_sentence_break", position=ana.find_intervals("and")[0][0])
    antecede.write(before := ana.document, path)
    (after,) = antecede.read(path)
    assert (after.text, chains(after)) == (before.text, [["They", "left"]])
    assert not antecede.validate(after)
    assert "# text = and left\n" in path.read_text()
    assert "1.1\t_\t_\tPRON\t_\t_\t_\t_\t2:nsubj" in path.read_text()


def test_zero_and_clitics_share_a_verb(create_project):
    ana, omar, _ = create_project(create_document("Rita scappi"))
    zero, *clitics = (
        ana.apply_edit("create_mention", at=ana.find_intervals("scappi"), form=f)
        for f in ("zero", "clitic", "clitic")
    )
    for mention in zero, clitics[0]:
        ana.apply_edit("set_antecedent", mention=mention, target=ana.find_intervals("Rita"))
    document = ana.document
    assert [[m.form for m in e.mentions] for e in document.entities] == [
        ["nominal", "zero", "clitic"],
        ["clitic"],
    ]
    assert [(w.empty, w.head) for w in document.words] == [(False, None), (True, 2), (False, None)]
    assert len(omar.document.words) == 2


def apply_random_edit(client, rng):
    rows, text = client.layer.rows, client.layer.text
    mention, other = rng.sample(sorted(filter_rows(MentionRow, rows)), 2)
    first = rng.randrange(len(text.words) - 2)
    at, word = text.to_intervals(range(first, first + rng.randint(1, 2))), text.starts[first]
    target, flag = rng.choice([other, at]), rng.random() < 0.5
    kind = rng.choice(["bridging", "split", "deixis", "ellipsis", "connective"])
    operation, fields = rng.choice([
        ("create_mention", {"at": at, "form": rng.choice(["nominal", "zero", "clitic"])}),
        ("set_span", {"mention": mention, "at": at}),
        ("set_non_referring", {"mention": mention, "value": "idiom" if flag else None}),
        ("confirm_annotation", {"target": mention, "entity": flag}),
        ("remove_annotation", {"target": rng.choice(sorted(rows))}),
        ("set_antecedent", {"mention": mention, "target": target, "merge": flag}),
        ("move_mention", {"mention": mention, "target": other}),
        ("confirm_many", {"keys": [mention, other]}),
        ("detach_mention", {"mention": mention, "include_later": flag}),
        ("link_mentions", {"mention": mention, "kind": kind, "target": target}),
        ("edit_second_reading", {"mention": mention, "target": target}),
        ("split_word", {"position": word, "parts": ["a", "b"]}),
        (rng.choice(["join_words", "toggle_sentence_break"]), {"position": word}),
    ])  # fmt: skip
    with suppress(AntecedeError):
        client.apply_edit(operation, **fields)


@pytest.mark.parametrize("seed", range(3))
def test_random_edits_keep_issues_current_and_are_reversible(create_project, seed):
    ana, *_ = create_project(every_kind(), "antecede")
    rng, states = random.Random(seed), [ana.layer]
    for _ in range(60):
        apply_random_edit(ana, rng)
        assert ana.issues == validation.find_issues(ana.layer, ana.editor.scheme)
        states += [ana.layer] * (ana.layer.revision > states[-1].revision)
    assert not [f for f in structural_faults(ana.document) if "another entity" in f.message]
    for direction, order in ("undo", states[::-1]), ("redo", states):
        for _, state in pairwise(order):
            ana.apply_edit("step_history", direction=direction)
            assert (ana.layer.rows, ana.layer.text.rows) == (state.rows, state.text.rows)


def resolve_all(gold, annotator):
    """Accept the agreed mentions, and resolve each disagreement as `annotator` has it."""
    decided = []
    gold.apply_edit("accept_agreed")
    while disagreements := gold.list_disagreements():
        decided.append(disagreement := disagreements[0])
        answered = any(annotator in answer["annotators"] for answer in disagreement["answers"])
        gold.apply_edit(
            "resolve_disagreement",
            key=disagreement["key"],
            annotator=annotator if answered else None,
        )
    return [(item["field"], item["text"], [a["text"] for a in item["answers"]]) for item in decided]


def test_adjudication_lists_only_disagreements(create_project):
    ana, omar, gold = create_project(create_document())
    for client, house, antecedent in (ana, "a house", "Ana"), (omar, "a house that day", "Omar"):
        client.create_mentions("Ana", "Omar", house, "The roof", "her")
        client.apply_edit(
            "set_antecedent", mention=client.find_key("her"), target=client.find_key(antecedent)
        )
        client.apply_edit(
            "link_mentions",
            mention=client.find_key("The roof"),
            kind="bridging",
            target=client.find_key(house),
        )
        client.apply_edit(
            "set_attribute", mention=client.find_key("Ana"), name="gender", value="fem"
        )
    omar.create_mentions("That")
    assert resolve_all(gold, "ana") == [
        ("mention", "a house", ["“a house”", "“a house that day”"]),
        ("mention", "That", ["no mention", "“That”"]),
        ("antecedent", "her", ["“Ana”", "“Omar”"]),
    ]
    assert [*render([gold.document], "json")] == [*render([ana.document], "json")]
    with pytest.raises(AntecedeError, match="only the adjudicator"):
        ana.apply_edit("accept_agreed")


@pytest.mark.parametrize("seed", range(2))
def test_gold_equals_the_annotator_who_wins_every_disagreement(create_project, seed):
    source = every_kind()
    for item in *source.mentions, *source.links:
        item.confidence = None
    ana, omar, gold = create_project(source, "antecede")
    rng = random.Random(seed)
    for client in [ana, omar] * 12:
        apply_random_edit(client, rng)
    assert resolve_all(gold, "ana")
    assert chains(gold.document) == chains(ana.document)
    assert len(gold.document.links) == len(ana.document.links)


@pytest.mark.parametrize("name", ["non-referring", "reference"])
def test_non_referring_round_trip_restores_every_mention(create_project, name):
    ana, *_ = create_project(every_kind(), "arrau")

    def get_annotation():
        return {k: r for k, r in ana.layer.rows.items() if isinstance(r, MentionRow | LinkRow)}

    ana.apply_edit("set_finished", finished=False, accept_suggestions=True)
    keys = [key for key, row in filter_rows(MentionRow, ana.layer.rows).items() if row.entity]
    for key in keys:
        ana.apply_edit("set_attribute", mention=key, name="reference", value="old")
        expected = get_annotation()
        if name == "reference":
            for value in "non_referring", "old":
                ana.apply_edit("set_attribute", mention=key, name=name, value=value)
        else:
            for value in "idiom", "expletive", None:
                ana.apply_edit("set_non_referring", mention=key, value=value)
        assert get_annotation() == expected
    assert not filter_rows(RestoreRow, ana.layer.rows)


def test_restoring_follows_a_merge_and_skips_deleted_targets(create_project):
    ana, *_ = create_project(create_document())
    first, omar, they, house, her = ana.create_mentions("Ana", "Omar", "They", "a house", "her")
    ana.apply_edit("set_antecedent", mention=her, target=first)
    ana.apply_edit("link_mentions", mention=her, kind="bridging", target=house)
    ana.apply_edit("set_non_referring", mention=her, value="idiom")
    ana.apply_edit("remove_annotation", target=house)
    ana.apply_edit("set_antecedent", mention=they, target=omar)
    ana.apply_edit("set_antecedent", mention=first, target=omar, merge=True)
    ana.apply_edit("set_non_referring", mention=her)
    assert (chains(ana.document), ana.document.links) == ([["Ana", "Omar", "They", "her"]], [])


def test_move_mention_leaves_the_rest_of_its_chain(create_project):
    ana, *_ = create_project(create_document())
    first, omar, they, her = ana.create_mentions("Ana", "Omar", "They", "her")
    for mention in they, her:
        ana.apply_edit("set_antecedent", mention=mention, target=first)
    ana.apply_edit("move_mention", mention=first, target=omar)
    assert chains(ana.document) == [["Ana", "Omar"], ["They", "her"]]


def test_function_words_never_become_an_antecedent(create_project, tmp_path):
    (path := tmp_path / "a.conllu").write_text(CONLLU)
    ana, *_ = create_project(antecede.read(path)[0], "antecede")
    they = ana.find_key("They")
    for operation, fields, phrase in [
        ("link_mentions", {"kind": "split"}, "and"),
        ("link_mentions", {"kind": "split"}, "fixed"),
        ("link_mentions", {"kind": "bridging"}, "of"),
        ("set_antecedent", {}, "."),
    ]:
        with pytest.raises(AntecedeError, match="is not a mention"):
            ana.apply_edit(operation, mention=they, target=ana.find_intervals(phrase), **fields)
    ana.apply_edit("link_mentions", mention=they, kind="split", target=ana.find_intervals("slate"))
    assert "slate" in map(str, next(x for x in ana.document.links if x.kind == "split").antecedents)


def test_direct_edits_of_gold_are_not_offered_again(create_project):
    ana, omar, gold = create_project(create_document())
    for client in ana, omar:
        first, house, roof, her = client.create_mentions("Ana", "a house", "The roof", "her")
        client.apply_edit("set_antecedent", mention=her, target=first)
        client.apply_edit("link_mentions", mention=roof, kind="bridging", target=house)
    gold.apply_edit("accept_agreed")
    gold.apply_edit("detach_mention", mention=gold.find_key("her"))
    gold.apply_edit("remove_annotation", target=gold.find_key("a house"))
    report = gold.editor.report_disagreements(1)
    assert (report["agreed"], report["open"]) == (0, 0)
    gold.apply_edit("step_history", direction="undo")
    assert [link.kind for link in gold.document.links] == ["bridging"]
