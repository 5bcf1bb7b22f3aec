"""Rewriting in languages other than English, from hand-built trees and with no model."""

import re

import pytest

import antecede
from antecede import Document, Entity
from antecede.document import MultiwordToken, Sentence, Word
from antecede.errors import AntecedeError, LanguageError
from antecede.languages import load_language

FEATURES = {
    "m": "Gender=Masc", "f": "Gender=Fem", "n": "Gender=Neut", "sg": "Number=Sing",
    "pl": "Number=Plur", "fin": "VerbForm=Fin",
    **{case.lower(): f"Case={case}" for case in ("Nom", "Acc", "Dat", "Gen", "Ins", "Loc", "Erg")},
}  # fmt: skip


def build(lang, *sentences):
    """A word is `form/UPOS/head/relation/features`, and brackets mark one entity's mentions.

    `del=de/...` and `=el/...` are the words of one token, and `_` is an empty node.
    """
    document, spans, opened = Document("", language=lang), [], 0
    words = document.words
    for sentence in sentences:
        first = len(words)
        for item in f"{sentence} ./PUNCT/1/punct".split():
            opened = len(words) if item[0] == "[" else opened
            form, upos, head, relation, *features = item.strip("[]").split("/")
            written, fused, form = form.partition("=") if "=" in form else (form, "", form)
            if fused and not written:
                start = words[-1].start
            elif form == "_":
                start = len(document.text)
            else:
                glued = form == "." or written[0] == "-" or document.text[-1:] in ("", "'")
                document.text += " " * (not glued) + written
                start = len(document.text) - len(written)
            if fused and written:
                token = MultiwordToken(len(words), len(words) + 2, written)
                document.multiword_tokens.append(token)
            feats = "|".join(FEATURES[name] for name in features) or None
            parent = first + int(head) - 1 if int(head) else -1
            word = Word(form, start, len(document.text), None, upos, None, feats, parent, relation)
            word.empty = form == "_"
            words.append(word)
            if item[-1] == "]":
                spans.append(range(opened, len(words)))
        document.sentences.append(Sentence(first, len(words)))
    document.annotate([Entity([document.mention(span) for span in spans])])
    return document


def last(lang, *sentences):
    """The last sentence, rewritten; None if nothing changes."""
    result = antecede.rewrite(build(lang, *sentences), model="none")
    return re.split(r"(?<=\.) ", result.text)[-1] if result.edits else None


def came(subject):
    return f"{subject} x/VERB/0/root"


OMAR = came("[Omar/PROPN/2/nsubj/nom/m/sg]")
ANNE = came("[Anne/PROPN/2/nsubj/nom/f/sg]")
HUND = came("[Ein/DET/2/det Hund/NOUN/3/nsubj/nom/m/sg]")
ER = "[Er/PRON/2/nsubj/nom] bellt/VERB/0/root"
IHN = "Ana/PROPN/2/nsubj sah/VERB/0/root [ihn/PRON/2/obj/acc]"
IHM = "Ana/PROPN/2/nsubj spielt/VERB/0/root mit/ADP/4/case [ihm/PRON/2/obl/dat]"
SEIN = "[Sein/DET/2/det:poss] Rad/NOUN/3/nsubj fehlt/VERB/0/root"
SIE = "[Sie/PRON/2/nsubj/nom/pl] gingen/VERB/0/root/pl/fin"
ALCALDE = "x/VERB/0/root del=de/ADP/4/case [=el/DET/4/det alcalde/NOUN/1/obl/m/sg]"
IL = "[Il/PRON/2/nsubj] dort/VERB/0/root"
SPIT = "Спит/VERB/0/root [он/PRON/1/nsubj/nom]"
S_NIM = "Я/PRON/2/nsubj шёл/VERB/0/root с/ADP/4/case [ним/PRON/2/obl/ins/m/sg]"


def after(preposition, pronoun):
    return f"Va/VERB/0/root {preposition}/ADP/3/case [{pronoun}]".replace("*", "PRON/1/obl")


@pytest.mark.parametrize(
    ("lang", "first", "second", "expected"),
    [
        ("de", HUND, ER, "Der Hund bellt."),
        ("de", HUND, IHN, None),
        ("de", OMAR, IHN, "Ana sah Omar."),
        ("de", OMAR, IHM, "Ana spielt mit Omar."),
        ("de", OMAR, "[Ihn/PRON/2/obj/acc] sah/VERB/0/root Ana/PROPN/2/nsubj", None),
        ("de", came("[Ein/DET/3/det alter/ADJ/3/amod Hund/NOUN/4/nsubj/nom/m/sg]"), ER, None),
        ("de", came("[Die/DET/2/det Person/NOUN/3/nsubj/nom/f/sg]"), ER, None),
        ("de", "[Omars/PROPN/2/nmod/gen/m/sg] Rad/NOUN/0/root", ER, None),
        ("de", came("[Herr/NOUN/3/nsubj/nom/m/sg Roth/PROPN/1/flat]"), ER, "Herr Roth bellt."),
        ("de", came("[Herr/PROPN/3/nsubj/nom/m/sg Roth/PROPN/1/flat]"), IHM, None),
        (
            "de",
            "x/VERB/0/root im=in/ADP/4/case [=dem/DET/4/det Park/NOUN/1/obl/dat/m/sg]",
            IHM,
            "Ana spielt mit dem Park.",
        ),
        ("de", OMAR, SEIN, "Omars Rad fehlt."),
        ("de", OMAR.replace("Omar", "Hans"), SEIN, "Hans’ Rad fehlt."),
        ("de", OMAR, "[Sein/DET/3/det] altes/ADJ/3/amod Rad/NOUN/0/root", None),
        ("de", HUND, SEIN, None),
        ("de", ANNE, SIE, None),
        (
            "de",
            came("[Ana/PROPN/4/nsubj/nom und/CCONJ/3/cc Omar/PROPN/1/conj/nom]"),
            SIE,
            "Ana und Omar gingen.",
        ),
        ("de", ANNE, "Ist/VERB/0/root/sg [Sie/PRON/1/nsubj/nom/f/sg]", None),
        ("nl", OMAR, "[Hij/PRON/2/nsubj] slaapt/VERB/0/root", "Omar slaapt."),
        ("nl", ANNE.replace("Anne", "Eva"), "[Haar/PRON/2/nmod] kat/NOUN/0/root", "Eva’s kat."),
        ("nl", ANNE, "[Haar/PRON/2/nmod] fiets/NOUN/0/root", None),
        ("no", came("[Mannen/NOUN/2/nsubj]"), "Så/VERB/0/root [han/PRON/1/nsubj]", "Så mannen."),
        ("no", came("[En/DET/2/det mann/NOUN/3/nsubj]"), "Så/VERB/0/root [han/PRON/1/nsubj]", None),
        ("no", OMAR, "Se/VERB/0/root [ham/PRON/1/obj]", "Se Omar."),
        ("no", OMAR, "Se/VERB/0/root [ham/PRON/1/obj] ikke/PART/1/advmod", None),
        ("no", OMAR, "Boka/NOUN/0/root [hans/PRON/1/nmod]", None),
        ("es", ALCALDE, after("con", "él/*"), "Va con el alcalde."),
        ("es", ALCALDE, after("de", "él/*"), None),
        ("es", OMAR, after("de", "él/*"), "Va de Omar."),
        ("es", OMAR, "[Lo/PRON/2/obj] vi/VERB/0/root", None),
        ("es", OMAR, "[_/PRON/2/nsubj] Duerme/VERB/0/root", None),
        ("es", OMAR, "[_/PRON/2/nsubj] Lleva/VERB/0/root con/ADP/4/case [él/PRON/2/obl]", None),
        ("es", ANNE, "La/PRON/2/obj vi/VERB/0/root a/ADP/4/case [ella/PRON/2/obj]", None),
        ("es", OMAR, "[Ellos/PRON/2/nsubj] ganan/VERB/0/root", None),
        (
            "it",
            came("[Un/DET/2/det amico/NOUN/3/nsubj/m/sg]"),
            "[Lui/PRON/2/nsubj] dorme/VERB/0/root",
            "L’amico dorme.",
        ),
        ("it", came("[Il/DET/2/det cane/NOUN/3/nsubj/m/sg]"), after("da", "lui/*"), None),
        ("it", OMAR, after("da", "lui/*"), "Va da Omar."),
        ("fr", OMAR, IL, "Omar dort."),
        ("fr", OMAR, IL.replace("dort", "pleut"), None),
        ("fr", OMAR, "[Il/PRON/3/nsubj] ne/ADV/3/advmod faut/VERB/0/root", None),
        ("de", OMAR, "[Seine/DET/2/det] Verwandten/NOUN/3/nsubj kamen/VERB/0/root", None),
        ("fr", OMAR, "Dort/VERB/0/root [-il/PRON/1/nsubj]", None),
        ("fr", OMAR, "Qu'/SCONJ/3/mark [il/PRON/3/nsubj] dorme/VERB/0/root", None),
        ("fr", ANNE, after("pour", "elle/*"), "Va pour Anne."),
        ("fr", OMAR, after("de", "lui/*"), None),
        ("ru", came("[Пёс/NOUN/2/nsubj/nom]"), SPIT, "Спит пёс."),
        ("ru", came("[Иван/PROPN/2/nsubj/nom/m/sg]"), S_NIM, None),
        ("ru", came("[Иваном/PROPN/2/obl/ins/m/sg]"), S_NIM, "Я шёл с Иваном."),
        ("ru", came("[Стасом/PROPN/2/obl/ins/m/sg]"), S_NIM, None),
        ("ru", "в/ADP/2/case [лесу/NOUN/0/root/loc/m/sg]", after("о", "нём/*/loc"), None),
        ("pl", came("[Anną/PROPN/2/obl/ins/f/sg]"), after("z", "nią/*/ins"), "Va z Anną."),
        ("pl", came("[Sławą/PROPN/2/obl/ins/f/sg]"), after("z", "nią/*/ins"), None),
        ("pl", OMAR, "Ma/VERB/0/root [on/PRON/1/nsubj/nom]", None),
        ("cs", came("[Janou/PROPN/2/obl/ins/f/sg]"), after("s", "ní/*/ins"), "Va s Janou."),
        ("cs", came("[Sárou/PROPN/2/obl/ins/f/sg]"), after("s", "ní/*/ins"), None),
        ("cs", came("[Janu/PROPN/2/obj/acc/f/sg]"), "Vidím/VERB/0/root [ji/PRON/1/obj/acc]", None),
        ("hu", OMAR, "[Ő/PRON/2/nsubj/nom/f] alszik/VERB/0/root", "Omar alszik."),
        ("hu", OMAR.replace("Omar", "Omarnak"), "[Ő/PRON/2/nsubj/nom] alszik/VERB/0/root", None),
        ("eu", came("[Mikelek/PROPN/2/nsubj/erg]"), came("[Hark/DET/2/nsubj/erg]"), "Mikelek x."),
        ("eu", OMAR, came("[Hark/DET/2/nsubj/erg]"), None),
        ("ta", came("[குமார்/PROPN/2/nsubj/nom/sg]"), came("[அவர்/PRON/2/nsubj/nom]"), "குமார் x."),
    ],
)  # fmt: skip
def test_only_words_that_fit_replace_a_pronoun(lang, first, second, expected):
    assert last(lang, first, second) == expected


def test_an_earlier_mention_gives_the_case_that_the_nearest_lacks():
    dative = "x/VERB/0/root [dem/DET/3/det Hund/NOUN/1/obl/dat/m/sg]"
    assert last("de", HUND, dative, ER) == "Der Hund bellt."


def test_the_threshold_offsets_and_chunks_apply():
    document = build("de", HUND, ER)
    result = antecede.rewrite(document, chunk_words=4)
    assert [chunk.text for chunk in result.chunks] == ["Ein Hund x. ", "Der Hund bellt."]
    assert result.original_span(12, 20) == (12, 14)
    document.mentions[1].confidence = 0.5
    assert antecede.rewrite(document).text == document.text


def test_a_polite_pronoun_stays_in_a_text_that_addresses_someone():
    colleagues = came("[Die/DET/2/det Kollegen/NOUN/3/nsubj/nom/pl]")
    assert last("de", colleagues, SIE) == "Die Kollegen gingen."
    for address in (
        "Sehr/ADV/2/advmod geehrte/ADJ/3/amod Frau/NOUN/0/root",
        "Wir/PRON/2/nsubj danken/VERB/0/root Ihnen/PRON/2/obj",
    ):
        assert last("de", address, colleagues, SIE) is None


@pytest.mark.parametrize("marks", ["„“", "»«", "«»"])
def test_quotations_stay(marks):
    opening, closing = (f"{mark}/PUNCT/3/punct" for mark in marks)
    assert last("de", HUND, f"{opening} [Er/PRON/3/nsubj/nom] bellt/VERB/0/root {closing}") is None


def test_code_stays():
    quoted = "`/PUNCT/3/punct [er/PRON/3/nsubj/nom] bellt/VERB/0/root `/PUNCT/3/punct"
    assert last("de", HUND, quoted.replace("`", "*")) == "* der Hund bellt *."
    assert last("de", HUND, quoted) is None


def test_a_language_without_rules_is_refused_before_a_model_is_loaded():
    with pytest.raises(LanguageError, match="cannot rewrite Swedish"):
        antecede.rewrite("Hon sover.", model="none", lang="sv")


def test_a_faulty_pattern_is_reported(tmp_path, monkeypatch):
    (tmp_path / "de.toml").write_text('[substitution]\nclashes = ["("]')
    monkeypatch.setenv("ANTECEDE_LANGUAGES", str(tmp_path))
    with pytest.raises(AntecedeError, match="a pattern is amiss"):
        load_language("de")
