import pickle

import pytest
from support import annotated

from antecede import Document, Entity
from antecede.document import ROOT, tree_head


def test_annotate_numbers_everything_in_text_order_with_outer_mentions_first():
    document = annotated([[(4,), (2,)], [(0,)], [(0, 1)]])
    assert [m.words for m in document.mentions] == [(0, 1), (0,), (2,), (4,)]
    assert [(m.id, m.entity) for m in document.mentions] == [(0, 0), (1, 1), (2, 2), (3, 2)]
    assert document.entities[2].mentions == document.mentions[2:]


def test_a_mention_outside_all_entities_has_none():
    document = Document.from_words([["It", "rains"]])
    document.annotate([Entity([])], [document.mention([0], non_referring="expletive")])
    assert (document.entities, document.mentions[0].entity) == ([], None)


def test_a_discontinuous_mention_has_a_span_for_each_part():
    (mention,) = annotated([[(0, 1, 3)]]).mentions
    assert (mention.spans, mention.text) == ([(0, 5), (9, 11)], "w0 w1 … w3")


def test_the_head_is_the_highest_word_even_where_the_tree_has_a_cycle():
    words = Document.from_words([list("abcd")]).words
    for word, head in zip(words, [1, 2, ROOT, 2], strict=True):
        word.head = head
    assert (tree_head(words, [0, 1]), tree_head(words, [0, 3])) == (1, 3)
    words[2].head = 0
    assert tree_head(words, [0, 1, 2]) == 0


def test_from_words_refuses_flat_lists_and_miscounted_speakers():
    with pytest.raises(TypeError, match="list of words"):
        Document.from_words(["Ana", "left"])
    with pytest.raises(ValueError, match="2 speakers for 1"):
        Document.from_words([["Hi"]], speakers=["a", "b"])


def test_a_long_chain_can_be_sent_to_another_process():
    document = annotated([[(i,) for i in range(3000)]])
    for earlier, later in zip(document.mentions, document.mentions[1:], strict=False):
        later.antecedent = earlier
    assert pickle.loads(pickle.dumps(document)).mentions[-1].antecedent.text == "w2998"
