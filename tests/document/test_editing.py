from support import annotated, extents

from antecede import Link
from antecede.document import Reading
from antecede.document.editing import cut_entities, detach_mentions, merge_entities, remove_mentions


def test_a_merge_that_removes_a_links_target_retargets_it():
    document = annotated([[(0,), (2,)], [(1,), (2,)], [(4,)]])
    twin = document.entities[1].mentions[1]
    document.links = [Link("bridging", document.mentions[-1], [twin])]
    merge_entities(document, document.entities[:2])
    assert extents(document) == [[(0,), (1,), (2,)], [(4,)]]
    assert document.links[0].antecedents == [document.mentions[2]] != [twin]


def test_links_move_to_the_nearest_earlier_mention_or_go():
    document = annotated([[(0,), (1,), (2,)], [(3,)], [(4,)]])
    a, b, c, d, e = document.mentions
    c.antecedent, document.links = b, [Link("bridging", e, [b]), Link("bridging", e, [d])]
    remove_mentions(document, [b, d])
    assert (c.antecedent, [link.antecedents for link in document.links]) == (a, [[a]])


def test_a_split_link_needs_two_antecedents_and_a_reading_one():
    document = annotated([[(0,)], [(1,)], [(2,)]])
    a, b, c = document.mentions
    c.alternative, document.links = Reading([a]), [Link("split", c, [a, b])]
    remove_mentions(document, [a])
    assert (c.alternative, document.links) == (None, [])


def test_cutting_and_detaching_mend_antecedents():
    document = annotated([[(0,), (1,), (2,), (3,), (4,)]])
    a, b, c, d, e = document.mentions
    b.antecedent, c.antecedent, d.antecedent, e.antecedent = a, b, c, a
    detach_mentions(document, [b])
    cut_entities(document, [d])
    assert extents(document) == [[(0,), (2,)], [(1,)], [(3,), (4,)]]
    assert [mention.antecedent for mention in document.mentions] == [None, None, a, None, d]
