import subprocess
import sys

import pytest
from parsed import parsed
from support import STORY, chains

import antecede
from antecede.resolvers.rules.loading import shipped_names

FAN = "Ana/PROPN/4/nsubj/sg is/AUX/4/cop/fin/be a/DET/4/det fan/NOUN/0/root/sg"
SPEECH = (
    "In/ADP/3/case her/PRON/3/nmod:poss/poss speech/NOUN/6/obl/sg the/DET/5/det "
    "chairwoman/NOUN/6/nsubj/sg left/VERB/0/root/fin"
)
MARKET = (
    "Stock/NOUN/2/compound/sg market/NOUN/3/compound/sg risk/NOUN/4/nsubj/sg rose/VERB/0/root",
    "The/DET/3/det stock/NOUN/3/compound/sg market/NOUN/4/nsubj/sg fell/VERB/0/root",
)
WAITED = "John/PROPN/2/nsubj/sg waited/VERB/0/root/fin/wait for/ADP/4/case Mary/PROPN/2/obl/sg"
FLAG = "The/DET/3/det old/ADJ/3/amod flag/NOUN/4/nsubj/sg tore/VERB/0/root"


def resolve(*sentences, model="rules", language="en", **options):
    document = antecede.resolve(parsed(*sentences, language=language), model, **options)
    assert not antecede.validate(document, options.get("scheme"))
    return document


def links(document, kind):
    own = (link for link in document.links if link.kind == kind)
    return [(link.anaphor.text, *(m.text for m in link.antecedents)) for link in own]


@pytest.mark.parametrize(
    ("rule", "sentences", "chain"),
    [
        ("predicative", [FAN], ["Ana", "a fan"]),
        ("cataphor", [SPEECH], ["her", "the chairwoman"]),
        ("same-head", MARKET, ["Stock market", "The stock market"]),
        ("generic", ["Dogs/NOUN/2/nsubj/pl/dog bark/VERB/0/root"] * 2, ["Dogs", "Dogs"]),
        (
            "cataphoric-it",
            ["It/PRON/3/expl is/AUX/3/cop clear/ADJ/0/root we/PRON/5/nsubj won/VERB/3/csubj"],
            ["It", "we won"],
        ),
        (
            "metonymy",
            [f"{name}/PROPN/2/nsubj/sg agreed/VERB/0/root" for name in ("Russia", "Moscow")],
            ["Russia", "Moscow"],
        ),
        (
            "acronym",
            ["Blue/PROPN/3/compound Owl/PROPN/3/compound Club/PROPN/0/root", "BOC/PROPN/0/root"],
            ["Blue Owl Club", "BOC"],
        ),
        (
            "nominalisation",
            [
                "Visas/NOUN/2/nsubj/pl required/VERB/0/root//require",
                "The/DET/2/det requirement/NOUN/3/nsubj/sg ended/VERB/0/root",
            ],
            ["Visas required", "The requirement"],
        ),
        (
            "nested",
            [
                "a/DET/2/det man/NOUN/0/root/sg who/PRON/4/nsubj/rel lost/VERB/2/acl:relcl "
                "his/PRON/6/nmod:poss/poss hat/NOUN/4/obj/sg"
            ],
            ["a man who lost his hat", "his"],
        ),
        (
            "voice",
            [
                "Omar/PROPN/2/nsubj/sg said/VERB/0/root//say “/PUNCT/5/punct I/PRON/5/nsubj "
                "won/VERB/2/ccomp ”/PUNCT/5/punct",
                "I/PRON/2/nsubj lost/VERB/0/root",
            ],
            ["Omar", "I"],
        ),
        (
            "same-one",
            [FLAG, "the/DET/3/det old/ADJ/3/amod one/NOUN/0/root/sg"],
            ["The old flag", "the old one"],
        ),
        (
            "apposition",
            ["Bo/PROPN/5/nsubj ,/PUNCT/3/punct 35/NUM/1/amod ,/PUNCT/3/punct won/VERB/0/root"],
            ["Bo", "35"],
        ),
    ],
)
def test_gum_covers_the_phenomenon_and_names_the_rule(rule, sentences, chain):
    document = resolve(*sentences, explain=True)
    assert chain in chains(document)
    assert any(f"rule {rule}:" in m.extra.get("explanation", "") for m in document.mentions)


def test_antonyms_and_cardinality_clash_along_the_chain():
    def phrase(modifier, relation):
        return f"the/DET/3/det {modifier}/{relation} flags/NOUN/0/root/pl/flag"

    bare = "the/DET/2/det flags/NOUN/0/root/pl/flag"
    for first, last, tags in ("old", "new", "ADJ/3/amod"), ("two", "3", "NUM/3/nummod"):
        document = resolve(phrase(first, tags), bare, phrase(last, tags))
        assert chains(document) == [[f"the {first} flags", "the flags"]]


def test_a_scheme_chooses_the_configuration():
    ontonotes, arrau = map(antecede.load_scheme, ("ontonotes", "arrau"))
    assert not resolve(FAN, *MARKET, scheme=ontonotes).mentions
    workers = "male/ADJ/4/amod and/CCONJ/3/cc female/ADJ/1/conj workers/NOUN/0/root/pl"
    found = {m.text: m.non_referring for m in resolve(FAN, workers, scheme=arrau).mentions}
    assert found["a fan"] == "predicate"
    assert found["male and female workers"] == "coordination"
    assert found["male … workers"] is found["female workers"] is None


def test_only_a_non_restrictive_relative_pronoun_is_a_markable_for_rodriguez():
    plain = "men/NOUN/0/root/pl that/PRON/3/nsubj/rel won/VERB/1/acl:relcl"
    apart = "Ana/PROPN/0/root ,/PUNCT/4/punct who/PRON/4/nsubj/rel won/VERB/1/acl:relcl"
    document = antecede.resolve(parsed(plain, apart), "rules:rodriguez")
    assert {"that", "who"} & {m.text for m in document.mentions} == {"who"}


def test_an_empty_subject_gets_a_node_which_can_be_kept():
    sentences = "Ana/PROPN/2/nsubj/sg llegó/VERB/0/root/fin,3,sg", "Cantó/VERB/0/root/fin,3,sg"
    document = resolve(*sentences, language="es")
    assert [m.form for m in document.entities[0].mentions] == ["nominal", "zero"]
    assert document.words[2].empty
    for options in {"keep_zeros": True}, {"gold_mentions": True}, {}:
        again = antecede.resolve(document, "rules", **options)
        assert [m.words for m in again.entities[0].mentions] == [(0,), (2,)]
    assert len(resolve(*sentences, language="es", keep_zeros=True).words) == 3


def test_russian_binding():
    far = (
        "Анна/PROPN/2/nsubj/f,sg умела/VERB/0/root/fin ценить/VERB/2/xcomp/inf "
        "свои/DET/5/det/poss,refl визиты/NOUN/3/obj/pl"
    )
    assert chains(resolve(far, language="ru")) == [["Анна", "свои"]]
    free = "Саша/PROPN/2/nsubj/m,sg любит/VERB/0/root/fin его/PRON/2/obj/prs,3"
    assert chains(resolve("Иван/PROPN/0/root/m,sg", free, language="ru")) == [["Иван", "его"]]


def test_genitive_bridging_uses_the_counted_pairs():
    sentences = (
        "Город/NOUN/2/nsubj/sg спал/VERB/0/root",
        "Центр/NOUN/2/nsubj/sg опустел/VERB/0/root",
    )
    document = resolve(*sentences, language="ru", scheme=antecede.load_scheme("genitive"))
    assert links(document, "bridging") == [("Центр", "Город")]
    assert document.links[0].relations == ["BRIDGE"]


def test_split_antecedents_are_grouped_by_type_and_restricted_by_the_verb():
    document = resolve(
        "பூனை/NOUN/3/nsubj/sg வீடு/NOUN/3/obl/sg விளையாடியது/VERB/0/root//விளையாடு",
        "நாய்/NOUN/3/nsubj/sg பள்ளி/NOUN/3/obl/sg விளையாடியது/VERB/0/root//விளையாடு",
        "அவை/PRON/2/nsubj/pl ஓடின/VERB/0/root//ஓடு",
        language="ta",
        link_threshold=0,
    )
    assert links(document, "split") == [("அவை", "பூனை", "நாய்")]
    went = "They/PRON/2/nsubj went/VERB/0/root//go"
    assert links(resolve(WAITED, went, link_threshold=0), "split") == [("They", "John", "Mary")]
    assert not resolve(WAITED, went, kinds="identity", link_threshold=0).links


def test_weighted_groups_prefer_related_members():
    document = resolve(
        "Rain/NOUN/2/nsubj/sg fell/VERB/0/root",
        WAITED + " at/ADP/6/case noon/NOUN/2/obl/sg",
        "They/PRON/2/nsubj left/VERB/0/root",
        link_threshold=0,
        explain=True,
    )
    assert links(document, "split") == [("They", "John", "Mary")]
    assert "salience" in document.links[0].extra["explanation"]


def test_link_threshold_hides_imprecise_rules_and_keeps_entities():
    sentences = WAITED, "They/PRON/2/nsubj went/VERB/0/root//go"
    default, unfiltered = resolve(*sentences), resolve(*sentences, link_threshold=0)
    assert unfiltered.links
    assert not default.links
    assert [[m.text for m in e.mentions] for e in default.entities] == [
        [m.text for m in e.mentions] for e in unfiltered.entities
    ]


@pytest.mark.parametrize(
    ("configuration", "expected_count"),
    [
        ('extends = "gum"', 0),
        ('extends = ["ud", "splits"]', 1),
        ('extends = "gum"\nsplit.confidence = 0.2', 1),
        ('extends = "gum"\nsplit.exempt = false', 0),
    ],
)
def test_requested_rules_are_exempt_from_the_default_threshold(
    tmp_path, configuration, expected_count
):
    path = tmp_path / "mine.toml"
    path.write_text(configuration)
    sentences = WAITED, "They/PRON/2/nsubj went/VERB/0/root//go"
    assert len(resolve(*sentences, model=path).links) == expected_count
    assert not resolve(*sentences, model=path, link_threshold=0.9).links


def test_gardiner_rules_out_numeric_partitive_and_generic_one():
    document = resolve(
        FLAG,
        "one/NUM/2/nummod day/NOUN/0/root",
        "one/NUM/0/root of/ADP/3/case us/PRON/1/nmod/pl",
        "One/PRON/2/nsubj thinks/VERB/0/root//think",
        "a/DET/2/det hat/NOUN/0/root",
        "a/DET/3/det new/ADJ/3/amod one/NOUN/0/root",
        model="rules:gardiner",
    )
    assert links(document, "sense") == [("a new one", "a hat")]


@pytest.mark.parametrize(("model", "link_threshold"), [("rules", 0), ("rules:nielsen", 0.5)])
def test_ellipsis(model, link_threshold):
    first = "Ana/PROPN/3/nsubj will/AUX/3/aux sell/VERB/0/root it/PRON/3/obj ./PUNCT/3/punct"
    second = "Bo/PROPN/2/nsubj will/AUX/0/root ./PUNCT/2/punct"
    document = resolve(first, second, model=model, link_threshold=link_threshold)
    assert links(document, "ellipsis") == [("will", "sell it")]


def test_options():
    assert [m.text for m in resolve(FAN, FLAG, singletons=False).mentions] == ["Ana", "a fan"]
    assert not chains(resolve(FAN, threshold=0.99))
    assert not resolve(FAN, kinds="sense").mentions
    assert not any("explanation" in m.extra for m in resolve(FAN).mentions)
    source = parsed(FAN, FLAG)
    source.annotate(antecede.Entity([source.mention(words)]) for words in ([0], [3]))
    document = antecede.resolve(source, "rules", gold_mentions=True)
    assert [[m.text for m in e.mentions] for e in document.entities] == [["Ana", "fan"]]


@pytest.mark.parametrize("name", shipped_names())
def test_every_configuration_survives_a_cycle_and_leaves_the_trees(name):
    source = parsed("a/NOUN/2/nmod b/NOUN/1/nmod c/NOUN/3/conj", SPEECH)
    document = antecede.resolve(source, f"rules:{name}")
    assert document.words == source.words


def test_raw_text_is_parsed_first():
    document = antecede.resolve(STORY, "rules")
    assert len(chains(document)) > 2
    assert not antecede.validate(document, "antecede")


def test_given_trees_need_no_network(tmp_path):
    antecede.write([parsed(FAN)], tmp_path / "a.conllu")
    program = (
        "import sys, antecede; (given,) = antecede.read('a.conllu');"
        "assert antecede.resolve(given, 'rules').entities and 'onnxruntime' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)
