from itertools import islice, repeat
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from antecede import AntecedeError, Document, LanguageError
from antecede.languages import identifier, language_codes
from antecede.languages.detection import detect_language, language_code
from antecede.languages.hints import CONTEXT_SIZE, add_language_hints
from antecede.resolvers.neural.routing import Router

GERMAN = "Anna kaufte ein Fahrrad. Sie mag es sehr."
ENGLISH = "The printer is jammed again."


@pytest.mark.parametrize(
    "text",
    [
        "", "12 34 !", "Login error", "Nice de\u0301cor", "Cost per user", "Las Vegas outage",
        "DER certificate expired", "Server reboot pending", "Jan Kowalski met Zbigniew Brzezinski",
        "kubectl pod crashloop nginx ingress timeout", "ok ¯\\_(ツ)_/¯", "α = 0.05",
        "She said “guten Morgen” and then she left the café.", "Refund for Du Wei",
        "Call Una Smith tomorrow", "Call Jan van der Berg tomorrow", "Du Wei rescheduled",
        "Call Jan op de Beeck",
        "Refund for Nguyễn Thị Hương", "Email 张伟", "Иван Петров cannot log in",
        "call jan van der berg tomorrow", "REFUND FOR NGUYỄN THỊ HƯƠNG",
    ],
)  # fmt: skip
def test_names_and_jargon_stay_english(text):
    assert detect_language(text, language_codes()) == "en"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (GERMAN, "de"),
        ("DER HUND BELLT UND DIE KATZE SCHLÄFT.", "de"),
        ("Die 250 Aussteller erwarten 7000 Fachbesucher.", "de"),
        ("Wir waren begeistert.", "de"),
        ("Zeit für Frieden", "de"),
        ("Ana compró una bicicleta. Le gusta mucho.", "es"),
        ("L'Anna va comprar una bicicleta. Li agrada molt.", "ca"),
        ("A Ana comprou uma bicicleta. Ela gosta dela.", "pt"),
        ("Marie a vu Paul. Elle est partie.", "fr"),
        ("Niech pan powie.", "pl"),
        ("Zij liep weg.", "nl"),
        ("Dammelo subito, per favore.", "it"),
        ("Eg veit ikkje kva ho heiter, men ho kjem frå Bergen.", "no"),
        ("Jeg har købt en ny cykel, og den står nu uden for huset.", "da"),
        ("Anna si kúpila bicykel. Veľmi sa jej páči.", "sk"),
        ("Анна купила велосипед.", "ru"),
        ("Магазин Apple Store", "ru"),
        ("Ганна купила велосипед. Він їй дуже подобається.", "uk"),
        ("அவள் ஒரு மிதிவண்டி வாங்கினாள்.", "ta"),
        ("こんにちは世界", "ja"),
        ("2024年，张伟买了一辆自行车。他很喜欢它。", "zh"),
        ("我买了 iPhone 15 Pro Max", "zh"),
    ],
)
def test_another_language_is_named(text, expected):
    assert detect_language(text, language_codes()) == expected


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.text(st.characters(min_codepoint=0x400, categories=["Lo"]), min_size=2))
def test_no_text_in_another_script_is_english(letters):
    assert detect_language(f"2024年{letters}。", language_codes()) != "en"


@pytest.mark.parametrize("text", ["Cost per user", "Server reboot pending", ENGLISH])
def test_english_does_not_load_the_slower_model(text, monkeypatch):
    monkeypatch.delattr(identifier, "_load_langid")
    assert detect_language(text, language_codes()) == "en"


def test_plain_english_loads_no_model(monkeypatch):
    monkeypatch.delattr(identifier, "_load_fasttext")
    assert detect_batch(["Ana bought a bike. The saddle hurt her."]) == ["en"]


def test_aliases_of_a_language():
    assert {language_code(name) for name in ("en", "EN", "en-GB", "en_US", "English")} == {"en"}
    assert {language_code(name) for name in ("nb", "nn-NO", "nob", "Nynorsk", "norsk")} == {"no"}
    assert [language_code(name) for name in ("deu", "pt-BR", "Català")] == ["de", "pt", "ca"]


def detect_batch(texts):
    documents = add_language_hints(map(Document, texts))
    return [detect_language(d.text, language_codes(), d.language_hint) for d in documents]


def test_a_short_record_takes_the_language_of_its_batch():
    texts = ["Vielen Dank", GERMAN, "Anna Schmidt", GERMAN, ENGLISH]
    assert detect_batch(texts) == ["de", "de", "de", "de", "en"]


def test_one_foreign_record_does_not_take_over_a_batch():
    assert detect_batch(["Du Wei"] * 9 + [GERMAN]) == ["en"] * 9 + ["de"]
    assert detect_batch(["Login error", GERMAN]) == ["en", "de"]


@pytest.mark.parametrize(
    ("text", "code"), [("他很喜欢这辆自行车。", "zh"), ("Анна ушла домой.", "ru")]
)
def test_a_batch_in_another_script_does_not_claim_latin_text(text, code):
    texts = [text, text, text, "Login error", "=Omar left, and he ran."]
    assert detect_batch(texts) == [code, code, code, "en", "en"]


def test_clear_english_leaves_a_batch_in_an_unsupported_language():
    swedish = "Maria köpte en bok i går, men hon har inte läst den."
    texts = [swedish, swedish, "Ana left.", "=Omar left, and he ran."]
    assert detect_batch(texts) == ["sv", "sv", "en", "en"]


def test_a_hint_from_the_whole_file_survives_division_into_batches():
    documents = list(add_language_hints(map(Document, [GERMAN, GERMAN, "Vielen Dank"])))
    assert [d.language_hint for d in add_language_hints(documents[2:])] == ["de"]


@pytest.mark.parametrize(("text", "expected_count"), [(ENGLISH, 1), ("Du Wei", CONTEXT_SIZE)])
def test_read_ahead_is_bounded(text, expected_count):
    texts = islice(repeat(text), 200)
    next(add_language_hints(map(Document, texts)))
    assert 200 - len(list(texts)) == expected_count


def test_documents_before_a_reader_error_are_yielded():
    def read_documents():
        yield Document("Du Wei")
        raise AntecedeError("truncated")

    documents = add_language_hints(read_documents())
    assert next(documents).text == "Du Wei"
    with pytest.raises(AntecedeError, match="truncated"):
        next(documents)


def test_a_missing_second_model_refuses_only_the_foreign_document():
    def load_other():
        raise AntecedeError("pip install it")

    config = SimpleNamespace(name="fast", language="en", languages=["en"], other_languages=[])
    route = Router(model := SimpleNamespace(config=config), load_other, None)
    with pytest.raises(LanguageError, match="b: this looks like German: pip install it"):
        route(Document(GERMAN, "b"))
    assert route(Document(ENGLISH))[0] is model
