import pytest

from antecede.languages import load_language

ENGLISH = load_language("en").inflection


@pytest.mark.parametrize(
    "forms",
    [
        "stop stops stopped stopped stopping",
        "open opens opened opened opening",
        "prefer prefers preferred preferred preferring",
        "try tries tried tried trying",
        "die dies died died dying",
        "fix fixes fixed fixed fixing",
        "go goes went gone going",
        "have has had had having",
        "rewrite rewrites rewrote rewritten rewriting",
        "behave behaves behaved behaved behaving",
    ],
)
def test_verbs(forms):
    names = "base", "third", "past", "participle", "gerund"
    assert [ENGLISH.conjugate(forms.split()[0], name) for name in names] == forms.split()


def test_plurals():
    nouns = "bike box city day knife woman human child person sheep analysis CPU"
    plurals = "bikes boxes cities days knives women humans children people sheep analyses CPUs"
    assert [ENGLISH.pluralise(noun) for noun in nouns.split()] == plurals.split()


@pytest.mark.parametrize(
    "phrase",
    ["an apple", "an hour", "a user", "an umbrella", "a euro", "an MRI", "a URL", "a bike"],
)
def test_articles(phrase):
    article, word = phrase.split()
    assert ENGLISH.article(word) == article


def test_a_wrong_lemma_is_mended():
    assert ENGLISH.infinitive("danced", "past", "danc") == "dance"
    assert ENGLISH.infinitive("killed", "past", "kille") == "kill"
    assert ENGLISH.infinitive("sang", "past", "sang") == "sing"
    assert ENGLISH.singular("knives", "knive") == "knife"
