import pytest

from antecede.errors import AntecedeError
from antecede.languages import PRONOUNS, language_codes, load_language
from antecede.languages.detection import language_name
from antecede.languages.tokenizer import tokenizer_for

LEXICON = """<dimlex>
<entry word="hiernach"><orths><orth><part>Hiernach</part></orth></orths>
  <syn><cat>padv</cat><sem><pdtb3_relation sense="asynchronous-precedence"/></sem></syn></entry>
<entry word="je desto"><orths><orth><part>je</part><part>desto</part></orth></orths>
  <syn><cat>subj</cat><sem><pdtb3_relation sense="CONTINGENCY:condition"/></sem></syn></entry>
</dimlex>"""


@pytest.fixture
def pack_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("ANTECEDE_LANGUAGES", str(tmp_path))
    return tmp_path


@pytest.mark.parametrize("code", language_codes())
def test_a_shipped_pack_is_consistent(code):
    language = load_language(code)
    assert tuple(language.pronouns) == PRONOUNS
    forms = [form for forms in language.pronouns.values() for form in forms]
    assert len(forms) == len(set(forms))
    assert all(form == form.lower() for form in forms)
    # The Catalan classes are those that the model was trained with, and lack some clitics.
    assert language.clitics <= set(forms) or code == "ca"
    assert all(own <= set(forms) for own in language.pronoun_features.values())
    assert len(language.connectives) > 20


def test_pronouns_have_the_same_numbers_in_every_language():
    forms = {"en": "She", "de": "sie", "ru": "Её", "it": "lei"}
    assert {load_language(code).pronoun_class(form) for code, form in forms.items()} == {5}
    assert load_language("cs").pronoun_class("svůj") == 11
    assert load_language("fr").pronoun_class("J’") == 1
    assert load_language("fr").pronoun_class("maison") == 0


def test_a_form_has_only_the_features_that_it_settles():
    german = load_language("de")
    assert german.features_of("Er") == {"person": "per3", "gender": "masc", "number": "sing"}
    assert german.features_of("sie") == {"person": "per3"}
    assert german.features_of("Haus") == {}


def test_the_longest_connective_is_found_in_the_tokenizers_words():
    at = load_language("de").connectives.at
    assert at(["Auch", "wenn", "es"], 0).words == (0, 1)
    assert at(["so", "zu", "dem", "Beispiel"], 1).words == (1, 2, 3)
    assert at(["entweder", "er", "oder", "sie"], 0).words == (0, 2)
    assert at(["entweder", "er"], 0) is None
    assert at(["Demzufolge"], 0).nominal
    assert not at(["weil"], 0).nominal
    assert at(["weil"], 0).senses == ("Contingency/Cause/Reason",)


def test_a_user_adds_a_language(pack_directory):
    (pack_directory / "gd.toml").write_text(
        'code = "gd"\nname = "Gaelic"\n[pronouns]\nshe = ["i"]\n[tokens.fused]\ndhan = "do an"'
    )
    language = load_language("gd")
    assert [word.form for word in tokenizer_for(language)("Dhan e.").words] == [
        "Do",
        "an",
        "e",
        ".",
    ]
    assert language.pronoun_class("i") == 5
    assert language_name("gd") == "Gaelic"


def test_a_user_adds_a_lexicon_to_a_shipped_pack(pack_directory):
    (pack_directory / "de.toml").write_text('connective_lexicon = "mine.xml"')
    (pack_directory / "mine.xml").write_text(LEXICON)
    at = load_language("de").connectives.at
    assert at(["hiernach"], 0).senses == ("Temporal/Asynchronous/Precedence",)
    assert at(["hiernach"], 0).nominal
    assert at(["je", "mehr", "desto"], 0).senses == ("Contingency/Condition",)
    assert at(["weil"], 0).words == (0,)


@pytest.mark.parametrize(
    ("pack", "message"),
    [
        ("\nname = ", "de.toml: .*end of document"),
        ("\nname = =\n", "de.toml: .*line 2"),
        ("title = []", "de.toml: .*unknown field `title`"),
        ("titles = 3", r"de.toml: .*\$.titles"),
        ('code = "xx"', "code must be 'de'"),
        ("[pronouns]\nthem = []", "pronouns: 'them' is none of"),
        ("[pronoun_features]\nmale = []", "pronoun_features: 'male' is none of"),
        ("[tokens]\npatterns = ['(']", "patterns: missing"),
        ("[tokens]\npatterns = ['(?P<word>a)']", "patterns: write groups as"),
        ("[[tokens.splits]]\nmatch = '(a)b'\nwords = '\\2'", "words: invalid group"),
        ('connective_lexicon = "none.xml"', "none.xml: "),
    ],
)
def test_a_faulty_pack_is_named_with_its_line_or_key(pack_directory, pack, message):
    (pack_directory / "de.toml").write_text(pack)
    with pytest.raises(AntecedeError, match=message):
        load_language("de")


@pytest.mark.parametrize(
    ("lexicon", "message"),
    [
        ("<dimlex>\n<entry></dimlex>", "mine.xml:2: faulty XML"),
        ('<!DOCTYPE d [<!ENTITY a "b">]><d>&a;</d>', "entities are not read"),
        ("<a>" * 100, "nested deeper"),
        ("<html/>", "no DiMLex lexicon"),
    ],
)
def test_a_faulty_lexicon_is_refused(pack_directory, lexicon, message):
    (pack_directory / "de.toml").write_text('connective_lexicon = "mine.xml"')
    (pack_directory / "mine.xml").write_text(lexicon)
    with pytest.raises(AntecedeError, match=message):
        load_language("de")
