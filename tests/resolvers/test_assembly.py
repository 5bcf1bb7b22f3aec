"""From a resolver's predictions to a document, without a network."""

from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

import antecede
from antecede.document import ROOT, Document, Entity, Mention, MultiwordToken
from antecede.languages import load_language
from antecede.resolvers.assembly import Predictions, assemble, remove_singletons
from antecede.resolvers.empty_nodes import ZEROS, place_zeros, zero_role
from antecede.resolvers.links import Pointer
from antecede.resolvers.options import Options

# It rained , so Ana bought a coat and Omar did too
TREE = """It PRON 1 expl; rained VERB -1 root; , PUNCT 5 punct; so ADV 5 advmod; Ana PROPN 5 nsubj
; bought VERB 1 parataxis; a DET 7 det; coat NOUN 5 obj; and CCONJ 10 cc; Omar PROPN 10 nsubj
; did AUX 5 conj; too ADV 10 advmod"""


def build_document(uses=None, pointers=(), chains=([[0]], [[4]], [[6, 7]], [[9]]), **options):
    rows = [row.split() for row in TREE.split(";")]
    document = Document.from_words([[row[0] for row in rows]])
    for word, (_, upos, head, deprel) in zip(document.words, rows, strict=True):
        word.upos, word.head, word.deprel = upos, int(head), deprel
    entities = [Entity([document.mention(words) for words in chain]) for chain in chains]
    for entity in entities:
        for earlier, later in pairwise(entity.mentions):
            later.antecedent = earlier
    predictions = Predictions(entities, [], uses or {}, [], list(pointers))
    assemble(document, predictions, load_language("en"), Options(**options))
    assert not antecede.validate(document, "antecede")
    return document


def test_an_expletive_leaves_the_entities_only_if_that_kind_is_requested():
    it = build_document({0: ("expletive", 0.9)}).mentions[0]
    assert (it.entity, it.non_referring) == (None, "expletive")
    it = build_document({0: ("expletive", 0.9)}, kinds="identity").mentions[0]
    assert (it.entity, it.non_referring, it.attributes) == (0, None, {"use": "expletive"})


def test_a_close_second_antecedent_is_a_second_reading():
    (link,) = build_document(pointers=[Pointer("ellipsis", [10], 1.0, [(0.5, 5), (0.4, 1)])]).links
    assert (link.anaphor.text, link.antecedents[0].text) == ("did", "bought a coat")
    assert [m.head for m in link.anaphor.alternative.antecedents] == [1]
    (link,) = build_document(pointers=[Pointer("ellipsis", [10], 1.0, [(0.8, 5), (0.1, 1)])]).links
    assert link.anaphor.alternative is None


def test_a_connective_never_has_one_word_head_both_arguments():
    pointer = Pointer("connective", [3], 1.0, [(0.6, 5), (0.4, 1)], [(0.9, 5)])
    (link,) = build_document(pointers=[pointer]).links
    assert (link.antecedents[0].text, link.host.head, link.confidence) == ("It rained", 5, 0.36)


def test_an_indefinite_sense_anaphor_does_not_corefer_with_its_antecedent():
    document = build_document(
        pointers=[Pointer("sense", [7], 1, [(1, 4)])], chains=[[[4], [6, 7], [9]]]
    )
    assert [[m.text for m in e.mentions] for e in document.entities] == [
        ["Ana"],
        ["a coat", "Omar"],
    ]


def test_links_keep_their_ends_without_singletons_and_add_none_to_gold_mentions():
    sense, ellipsis = Pointer("sense", [9], 1.0, [(1.0, 7)]), Pointer("ellipsis", [10], 1, [(1, 5)])
    document = build_document(pointers=[sense])
    remove_singletons(document)
    assert (document.entities, [m.text for m in document.mentions]) == ([], ["a coat", "Omar"])
    document = build_document(pointers=[sense, ellipsis], gold_mentions=True)
    assert ([link.kind for link in document.links], len(document.mentions)) == (["sense"], 4)


@given(st.sets(st.tuples(st.integers(0, 6), st.integers(1, len(ZEROS)))))
def test_zeros_get_empty_nodes_and_all_else_keeps_its_text(zeros):
    document = Document.from_words([["a", "b", "c", "d"], ["e", "f", "g"]])
    for word, head in zip(document.words, [1, ROOT, 1, 2, ROOT, 4, 4], strict=True):
        word.head = head
    document.multiword_tokens = [MultiwordToken(1, 3, "bc")]
    phrase = document.mention([4, 5, 6])
    roles = {Mention(document, (governor,), governor, "zero"): role for governor, role in zeros}
    document.annotate([Entity([phrase, *roles])])
    place_zeros(document, roles)
    words, token = document.words, document.multiword_tokens[0]
    nodes = [words[mention.head] for mention in roles]
    assert {("abcdefg".index(words[w.head].form), zero_role(w)) for w in nodes} == zeros
    assert (phrase.text, len(phrase.runs)) == ("e f g", 1)
    assert [word.form for word in words[token.start : token.end]] == ["b", "c"]
    assert [words[w.head].form for w in words if not w.empty and w.head != ROOT] == [*"bbcee"]
    for sentence in document.sentences:
        sentence_words = words[sentence.start : sentence.end]
        written = [word for word in sentence_words if not word.empty]
        assert all(written[int(w.deps[0]) - 1] is words[w.head] for w in sentence_words if w.empty)
