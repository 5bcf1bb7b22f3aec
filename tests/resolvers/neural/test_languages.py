"""The shipped multilingual model. Its encoder is downloaded, and these skip where it cannot be."""

from pathlib import Path

import pytest
from support import chains

import antecede

ITALIAN = "Maria ha comprato un libro ieri. Era molto contenta. Dammelo subito!"


pytestmark = pytest.mark.usefixtures("multilingual")


@pytest.mark.parametrize(
    ("code", "text", "chain"),
    [
        ("de", "Anna hat ein Auto gekauft. Heute fährt sie nach Berlin.", ["Anna", "sie"]),
        ("ru", "Маша купила книгу. Вечером она пошла домой.", ["Маша", "она"]),
        ("cs", "Petr si koupil nové auto. Matka ho za to pochválila.", ["Petr", "si", "ho"]),
        ("pl", "Anna kupiła wczoraj nowy rower. Ojciec ją pochwalił.", ["Anna", "ją"]),
        ("fr", "Marie a acheté un vélo. Depuis, elle est très contente.", ["Marie", "elle"]),
        ("nl", "Jan heeft een fiets gekocht. Nu is hij erg blij.", ["Jan", "hij"]),
        ("no", "Kari kjøpte en ny sykkel i går. Nå er hun veldig glad.", ["Kari", "hun"]),
    ],
)
def test_each_language_is_detected_parsed_and_resolved(resolver, code, text, chain):
    document = resolver(text)
    assert document.language == code
    assert any({chain[0], chain[-1]} <= set(group) for group in chains(document))
    assert all(word.deprel and word.upos for word in document.words)
    assert not antecede.validate(document, "antecede")


def test_dammelo_holds_three_mentions_and_a_zero_finds_its_antecedent(resolver):
    document = resolver(ITALIAN)
    group = [m for m in document.mentions if m.text == "Dammelo"]
    assert [m.form for m in group] == ["zero", "clitic", "clitic"]
    assert group[2].antecedent.text == "un libro"
    zero = next(m for m in document.mentions if m.form == "zero")
    assert (document.words[zero.head].empty, zero.antecedent.text) == (True, "Maria")


def test_empty_nodes_are_reused_and_can_be_taken_as_given(run, resolver):
    antecede.write(resolver(ITALIAN), "a.conllu")
    lines = Path("a.conllu").read_text("utf-8")

    def count_zeros(*options):
        assert run("resolve", "a.conllu", "--lang", "it", "-o", "b.conllu", *options).code == 0
        (document,) = antecede.read("b.conllu")
        return sum(w.empty for w in document.words), sum(
            m.form == "zero" for m in document.mentions
        )

    assert count_zeros() == count_zeros("--keep-zeros") == (2, 2)
    Path("a.conllu").write_text(lines.replace(":nsubj", ":dep", 1), "utf-8")
    assert (count_zeros(), count_zeros("--keep-zeros")) == ((3, 2), (2, 1))


def test_a_language_that_was_not_trained_on_is_named(resolver):
    text = "Maria köpte en bok i går kväll, men hon har inte börjat läsa den ännu."
    with pytest.raises(antecede.LanguageError, match=r"Swedish.*not been trained.*--lang sv"):
        resolver(text)
    with pytest.warns(antecede.AntecedeWarning, match="not been trained on Swedish"):
        assert antecede.resolve(text, lang="sv").entities


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Er nahm den Schlüssel und öffnete damit die Tür.", ["den Schlüssel"]),
        ("Die Stadt senkt die Steuern. Sie rechnet damit, dass mehr Firmen kommen.", []),
    ],
)
def test_a_pronominal_adverb_gets_a_nominal_antecedent_only_in_a_clear_case(text, expected):
    mentions = antecede.resolve(text, kinds="identity", threshold=0.01).mentions
    assert [m.antecedent.text for m in mentions if m.text == "damit" and m.antecedent] == expected


def test_refinement_leaves_entities_in_other_languages_unchanged(multilingual):
    text = "Анна встретила Ивана. «Я жду тебя», — сказал Иван Анне. Анну это удивило. " * 3
    refined, raw = (
        antecede.resolve(text, lang="ru", kinds="identity", refine=r) for r in (True, False)
    )
    assert refined.quotations
    assert [m.entity for m in refined.mentions] == [m.entity for m in raw.mentions]
