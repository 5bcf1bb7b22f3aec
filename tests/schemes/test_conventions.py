from copy import deepcopy
from typing import Literal, get_args, get_origin

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import STORY, chains, documents, extents

import antecede
from antecede import AntecedeError, Document, Entity, Link
from antecede.document import ROOT, Reading, Scheme
from antecede.document.scheme import Conventions
from antecede.schemes import default_scheme, parse_scheme, shipped_names
from antecede.schemes.conventions import apply_scheme

FEATURES = {"the": "Definite=Def", "that": "PronType=Dem"}
FEATURES |= dict.fromkeys(["she", "her", "it", "they"], "PronType=Prs")
FEATURES |= dict.fromkeys(["men", "women", "dogs"], "Number=Plur")


def parsed(text, *entities):
    """Words are `form/TAG/head/relation`, `|` ends a sentence, and a mention is (first, last)."""
    rows = [[word.split("/") for word in sentence.split()] for sentence in text.split("|")]
    document = Document.from_words([[row[0] for row in sentence] for sentence in rows])
    flat = (row for sentence in rows for row in sentence)
    for word, (form, tag, head, relation) in zip(document.words, flat, strict=True):
        word.upos, word.deprel, word.feats = tag, relation, FEATURES.get(form.lower())
        word.head = int(head) if head else ROOT
    document.annotate(
        Entity([document.mention(range(first, last + 1)) for first, last in own])
        for own in entities
    )
    for entity in document.entities:
        for before, mention in zip(entity.mentions, entity.mentions[1:], strict=False):
            mention.antecedent = before
    return document


def under(document, scheme=None, **conventions):
    """A copy in a shipped scheme, or in the default one with these conventions."""
    scheme = antecede.load_scheme(scheme or "antecede")
    if conventions:
        scheme.conventions = Conventions(**conventions)
    document = deepcopy(document)
    apply_scheme(document, scheme)
    assert antecede.validate(document, scheme) == []
    return document


def texts(document):
    return [mention.text for mention in document.mentions]


def non_referring(document):
    return {m.text: m.non_referring for m in document.mentions if m.non_referring}


def links(document):
    return [(x.kind, x.anaphor.text, *(m.text for m in x.antecedents)) for x in document.links]


def doctor():
    return parsed(
        "Ana/PROPN/7/nsubj (/PUNCT/3/punct the/DET/3/det doctor/NOUN/0/appos )/PUNCT/3/punct "
        "is/AUX/7/cop a/DET/7/det friend/NOUN//root | She/PRON/9/nsubj left/VERB//root",
        [(0, 0), (2, 3), (6, 7), (8, 8)],
    )


def closing():
    return parsed(
        "It/PRON/1/nsubj closed/VERB//root | That/PRON/3/nsubj hurt/VERB//root",
        [(0, 0)],
        [(0, 1), (2, 2)],
    )


def clintons():
    return parsed(
        "Bill/PROPN/4/nsubj and/CCONJ/2/cc Hillary/PROPN/0/conj Clinton/PROPN/2/flat "
        "came/VERB//root | They/PRON/6/nsubj left/VERB//root",
        [(0, 3), (5, 5)],
        [(0, 0)],
        [(2, 3)],
    )


def test_predicatives():
    document = under(doctor(), predicatives="separate")
    assert chains(document) == [["Ana", "the doctor", "She"]]
    assert document.mentions[-1].antecedent.text == "the doctor"
    assert (document.mentions[2].antecedent, len(document.entities)) == (None, 2)
    assert non_referring(under(doctor(), predicatives="non-referring")) == {"a friend": "predicate"}


def test_a_place_after_a_copula_is_no_predicative():
    document = parsed(
        "She/PRON/3/nsubj is/AUX/3/cop in/ADP/3/case Rome/PROPN//root | It/PRON//root",
        [(3, 3), (4, 4)],
    )
    assert chains(under(document, predicatives="separate")) == [["Rome", "It"]]


def test_appositions():
    whole = "Ana ( the doctor )"
    assert chains(under(doctor(), appositions="separate")) == [["Ana", "a friend", "She"]]
    assert texts(under(doctor(), appositions="merged")) == [whole, "a friend", "She"]
    document = under(doctor(), appositions="nested")
    assert (texts(document)[0], non_referring(document)) == (whole, {"the doctor": "predicate"})


def test_a_link_to_a_referent_stays_with_its_entity():
    document = parsed(
        "It/PRON/3/nsubj is/AUX/3/cop a/DET/3/det house/NOUN//root | roof/NOUN//root",
        [(0, 0), (2, 3)],
        [(4, 4)],
    )
    document.links = [Link("bridging", document.mentions[2], [document.mentions[1]])]
    assert links(under(document, "arrau")) == [("bridging", "roof", "It")]


def test_generics_and_indefinites_begin_new_chains():
    document = parsed(
        "Dogs/NOUN//root | They/PRON//root | Dogs/NOUN//root | They/PRON//root | "
        "some/DET/5/det dogs/NOUN//root | the/DET/7/det dogs/NOUN//root",
        [(0, 0), (1, 1), (2, 2), (3, 3), (4, 5), (6, 7)],
    )
    assert [len(own) for own in chains(under(document, generics=False))] == [2, 4]
    assert [len(own) for own in chains(under(document, indefinite_anaphors=False))] == [4, 2]


@pytest.mark.parametrize(
    ("conventions", "gone"),
    [
        ({}, []),
        ({"compound_modifiers": "names"}, ["stock"]),
        ({"compound_modifiers": "none"}, ["Tokyo", "stock"]),
        ({"nested": "other-entities"}, ["her"]),
        ({"nested": "none"}, ["Tokyo", "stock", "her", "1990"]),
        ({"date_parts": False}, ["1990"]),
        ({"adverbs": False}, ["there"]),
        ({"types": ["time"]}, ["Tokyo stock broker near her", "Tokyo", "stock", "her", "there"]),
    ],
)
def test_conventions_that_remove_mentions(conventions, gone):
    document = parsed(
        "Tokyo/PROPN/2/compound stock/NOUN/2/compound broker/NOUN//root near/ADP/4/case "
        "her/PRON/2/nmod | May/PROPN//root 1990/NUM/5/nmod:unmarked there/ADV/5/advmod",
        *([(0, 4), (4, 4)], [(0, 0)], [(1, 1)], [(5, 6)], [(6, 6)], [(7, 7)]),
    )
    for mention in document.mentions[4:6]:
        mention.attributes["type"] = "time"
    left = texts(under(document, **conventions))
    assert [text for text in texts(document) if text not in left] == gone


def test_cataphora():
    document = parsed(
        "It/PRON/1/expl seems/VERB//root dogs/NOUN/3/nsubj bark/VERB/1/csubj | "
        "In/ADP/6/case her/PRON/6/nmod:poss talk/NOUN/8/obl Ana/PROPN/8/nsubj won/VERB//root",
        [(0, 0), (2, 3)],
        [(5, 5), (7, 7)],
    )
    nominal = under(document, cataphora="nominal")
    assert (chains(nominal), non_referring(nominal)) == ([["her", "Ana"]], {"It": "expletive"})
    assert chains(under(document, cataphora="none")) == []


def test_clauses():
    verb = under(closing(), "ontonotes")
    assert (chains(verb), verb.mentions[0].form) == ([["closed", "That"]], "verbal")
    segment = under(closing(), "arrau")
    assert (links(segment), chains(segment)) == ([("deixis", "That", "It closed")], [])
    assert segment.mentions[-1].attributes == {"reference": "old"}
    assert texts(under(closing(), clauses="none")) == ["It", "That"]


def test_coordinations():
    assert texts(under(clintons(), coordinations="none")) == ["Bill", "Hillary Clinton", "They"]
    assert texts(under(clintons(), coordinations="referred")) == texts(clintons())
    document = under(clintons(), "arrau")
    assert non_referring(document) == {"Bill and Hillary Clinton": "coordination"}
    assert links(document) == [("split", "They", "Bill … Clinton", "Hillary Clinton")]


def test_one_who_has_another_name_shares_no_surname():
    document = parsed(
        "Bill/PROPN//root Gates/PROPN/0/flat | "
        "Bill/PROPN//root and/CCONJ/4/cc Hillary/PROPN/2/conj Clinton/PROPN/4/flat",
        [(0, 1), (2, 2)],
        [(4, 5)],
    )
    assert texts(under(document, shared_words=True)) == texts(document)


@pytest.mark.parametrize("refers", [True, False])
def test_conjuncts_share_modifiers(refers):
    document = parsed(
        "the/DET/2/det old/ADJ/2/amod men/NOUN//root and/CCONJ/4/cc women/NOUN/2/conj "
        "of/ADP/6/case Rome/PROPN/2/nmod",
        [(0, 6)],
    )
    if not refers:
        document.mentions[0].non_referring = "coordination"
        document.annotate([], document.mentions)
    assert texts(under(document, shared_words=True))[1:] == [
        "the old men … of Rome",
        "the old … women of Rome",
    ]


def test_litbank_has_its_own_types_and_no_possessive_markers():
    document = parsed(
        "Ana/PROPN/2/nmod:poss 's/PART/0/case boat/NOUN//root | Rome/PROPN//root | "
        "river/NOUN//root | kitchen/NOUN//root | cup/NOUN//root",
        *([(0, 2)], [(0, 1)], [(3, 3)], [(4, 4)], [(5, 5)], [(6, 6)]),
    )
    kinds = ["object", "person", "place", "place", "place", "object"]
    for mention, kind in zip(document.mentions, kinds, strict=True):
        mention.attributes["type"] = kind
    assert {m.text: m.attributes["type"] for m in under(document, "litbank").mentions} == {
        "Ana 's boat": "VEH",
        "Ana": "PER",
        "Rome": "GPE",
        "river": "LOC",
        "kitchen": "FAC",
    }


def test_gum_keeps_the_entities_and_derives_its_attributes():
    assert [m.attributes for m in under(doctor(), "gum").mentions] == [
        {"infstat": "new", "link": "coref"},
        {"infstat": "giv:act", "link": "appos"},
        {"infstat": "giv:act", "link": "pred"},
        {"infstat": "giv:act", "link": "ana"},
    ]
    document = closing()
    document.links = [Link("deixis", document.mentions[2], [document.mentions[0]])]
    changed = under(document, "gum")
    assert (extents(changed), changed.links) == (extents(document), [])


def test_a_use_is_non_referring_only_where_the_scheme_has_it():
    document = closing()
    document.mentions[1].attributes["use"] = "idiom"
    assert non_referring(under(document, "arrau")) == {"It": "idiom"}
    assert non_referring(under(document, "gum")) == non_referring(under(document)) == {}


def test_the_ends_of_a_link_go_with_it():
    document = doctor()
    end, second = document.mention([0]), document.mention([8])
    document.mentions[2].alternative = Reading([second])
    link = Link("sense", document.mentions[2], [end], ["any label"])
    document.annotate(document.entities, [end, second], [link])
    (kept,) = under(document).links
    assert (kept.relations, kept.anaphor.alternative.antecedents[0].text) == (["any label"], "She")
    assert not any(mention.alternative for mention in under(document, "pdt").mentions)
    assert texts(under(document, "gum")) == texts(doctor())


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("singeltons = true", "did you mean 'singletons'"),
        ("generics = false", r"belongs under \[conventions\]"),
        ("[conventions]\nsingletons = false", "belongs at the top"),
        ("[conventions]\napposition = 'merged'", "did you mean 'appositions'"),
        ("[conventions]\nzzz = 1", "the keys are: .*predicatives"),
        ("[conventions]\nappositions = 'merge'", "did you mean 'merged'"),
        ("[conventions]\ngenerics = 'no'", "Expected `bool`"),
        ("[conventions]\ntypes = ['persn']", "did you mean 'person'"),
        ("[[conventions.retype]]\nlabel = 'P'\nhead = []", "did you mean 'heads'"),
        ("[attributes.a]\nvalue = []", "did you mean 'values'"),
        ("[relations.briding]", "did you mean 'bridging'"),
        ("forms = ['nominl']", "did you mean 'nominal'"),
    ],
)
def test_a_faulty_key_or_value_gets_a_hint(text, hint):
    with pytest.raises(AntecedeError, match=hint):
        parse_scheme(f"name = 'x'\n{text}", "mine.toml")


@pytest.mark.parametrize("name", shipped_names())
def test_resolved_text_is_valid_in_each_scheme(resolver, name):
    document = resolver(STORY)
    assert antecede.validate(document, "antecede") == []
    assert chains(under(document, name))


def test_a_scheme_with_no_conventions_leaves_the_entities(resolver):
    document = resolver(STORY)
    before = extents(document)
    apply_scheme(document, Scheme("mine", forms=default_scheme().forms))
    assert extents(document) == before


MIXES = st.fixed_dictionaries(
    {
        own.name: st.sampled_from(get_args(own.type) or (True, False))
        for own in msgspec.structs.fields(Conventions)
        if own.type is bool or get_origin(own.type) is Literal
    }
)
RELATIONS = [
    "appos",
    "conj",
    "cop",
    "compound",
    "case",
    "cc",
    "det",
    "flat",
    "expl",
    "nmod",
    "amod",
    "nsubj",
    "nsubj:outer",
]


@given(documents(), MIXES, st.sampled_from(shipped_names()), st.randoms(use_true_random=False))
def test_any_mix_on_any_tree_gives_a_valid_document(document, mix, name, random):
    for sentence in document.sentences:
        order = random.sample(range(sentence.start, sentence.end), sentence.end - sentence.start)
        for place, index in enumerate(order):
            word = document.words[index]
            word.head = random.choice(order[:place]) if place else ROOT
            word.deprel = random.choice(RELATIONS)
            word.upos = random.choice(["NOUN", "PROPN", "PRON", "VERB", "PUNCT", "PART"])
    for entity, other in zip(document.entities, document.entities[1:], strict=False):
        kind = random.choice(["bridging", "sense", "deixis"])
        document.links.append(Link(kind, other.mentions[0], [entity.mentions[-1]]))
        entity.mentions[-1].antecedent = entity.mentions[0] if entity.mentions[1:] else None
    changed = under(document, name, **mix)
    ends = {end for link in changed.links for end in (link.anaphor, *link.antecedents)}
    ends |= {mention.antecedent for mention in changed.mentions if mention.antecedent}
    assert ends <= set(changed.mentions)
    assert all(mention.head in mention.words for mention in changed.mentions)
