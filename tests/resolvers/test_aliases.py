import pytest

import antecede
from antecede import AntecedeError
from antecede.document import KnownEntity
from antecede.formats.known_entities import load_known_entities
from antecede.resolvers.definitions import abbreviates

CONTRACT = (
    'This agreement is between Acme Analytics, Inc., a Delaware corporation ("Provider"), and '
    'Birch Retail LLC, a Texas company with offices in Austin (the "Customer"). '
    "Provider shall defend Customer. The Customer shall pay Provider. A provider may vary."
)


def find_entity(document, text):
    """Return the entity of the last mention that is `text`."""
    return next(m for m in reversed(document.mentions) if m.text == text).entity_object


@pytest.mark.parametrize("quotes", ['""', "“”"])
def test_defined_terms_join_their_parties(resolver, quotes):
    document = resolver(CONTRACT.replace('")', f"{quotes[1]})").replace('"', quotes[0]))
    provider, customer = find_entity(document, "Provider"), find_entity(document, "The Customer")
    assert (provider.name, provider.aliases) == ("Acme Analytics, Inc.", ["Provider"])
    assert (customer.name, customer.aliases) == ("Birch Retail LLC", ["Customer"])
    assert sum("Provider" in mention.text for mention in provider.mentions) == 3
    for entity in document.entities:
        assert all(m.antecedent in (None, *entity.mentions) for m in entity.mentions)


def test_an_acronym_joins_its_long_form_without_a_model_link():
    text = "The Port Safety Board (PSB) met in Oslo (Norway). Ships waited. The PSB left."
    entity = find_entity(antecede.resolve(text, threshold=1), "The PSB")
    assert (entity.name, entity.aliases) == ("Port Safety Board", ["PSB"])


def test_a_quoted_remark_defines_nothing():
    text = 'Ana sued Acme (see "Background"). Background is short.'
    assert find_entity(antecede.resolve(text, threshold=1), "Background").name == "Background"


@pytest.mark.parametrize(
    ("acronym", "phrase", "expected"),
    [
        ("PCBs", "polychlorinated biphenyls", True),
        ("WHO", "the World Health Organization", True),
        ("CEO", "Ana Silva", False),
        ("UK", "Leeds", False),
    ],
)
def test_abbreviates(acronym, phrase, expected):
    assert abbreviates(acronym, phrase.split()) is expected


@pytest.mark.parametrize("model", ["fast", "rules"])
def test_known_entities(model, tmp_path):
    known = [
        {"name": "International Business Machines", "aliases": ["IBM", "Big Blue"], "id": 7},
        {"name": "Apple", "type": "vendor"},
    ]
    text = "IBM sued Apple. Analysts praised Big Blue."
    document = antecede.resolve(text, model, known_entities=known)
    antecede.write(document, tmp_path / "a.json")
    (document,) = antecede.read(tmp_path / "a.json")
    entity = find_entity(document, "Big Blue")
    assert (entity.name, entity.known.id) == ("International Business Machines", "7")
    assert sorted(entity.aliases) == ["Big Blue", "IBM"]
    assert find_entity(document, "Apple").type == "vendor"


def test_a_one_word_alias_keeps_its_case():
    document = antecede.resolve("Ana ate an apple.", known_entities=[{"name": "Apple"}])
    assert not any(entity.known for entity in document.entities)


def test_a_known_alias_does_not_match_part_of_another_name():
    known = [KnownEntity("Ana Silva", ("Ana",))]
    document = antecede.resolve("Ana Costa came. Ana sat down.", known_entities=known)
    assert not any(entity.known for entity in document.entities)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", '\ufeffName;Aliases;Type\r\n"Acme, Inc.";Acme | ACM;vendor\r\n;;\r\n'),
        ("a.json", '[{"name": "Acme, Inc.", "aliases": ["Acme", "ACM"], "type": "vendor"}]'),
        ("a.jsonl", '{"name": "Acme, Inc.", "aliases": "Acme|ACM", "type": "vendor", "id": null}'),
    ],
)
def test_known_entity_files(name, content, tmp_path):
    (tmp_path / name).write_text(content, "utf-8", newline="")
    expected = KnownEntity("Acme, Inc.", ("Acme", "ACM"), "vendor")
    assert load_known_entities(tmp_path / name) == (expected,)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,type\nAcme,vendor\nAcme, Inc.,vendor\n", r"a.csv:3: more cells than columns"),
        ("name,alias\nAcme,ACM\n", r"a.csv:2: .*unknown field `alias`"),
    ],
)
def test_a_bad_known_entity_file_is_rejected_with_its_line(content, message, tmp_path):
    (tmp_path / "a.csv").write_text(content)
    with pytest.raises(AntecedeError, match=message):
        load_known_entities(tmp_path / "a.csv")


def test_regrouping_leaves_no_singleton_when_they_are_off():
    known = [KnownEntity("Austin"), KnownEntity("Delaware")]
    document = antecede.resolve(CONTRACT, singletons=False, known_entities=known)
    assert min(len(entity.mentions) for entity in document.entities) >= 2
