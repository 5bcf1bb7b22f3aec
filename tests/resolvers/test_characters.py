import pytest

from antecede import Document, Entity
from antecede.languages import load_language
from antecede.resolvers.dialogue.characters import MIN_BOOK_WORDS, cluster_characters


def cluster_chains(*chains, word_count=MIN_BOOK_WORDS, replies=()):
    """Each chain is a predicted entity, as `|`-separated mentions; return the regrouped chains."""
    phrases = [phrase.split() for chain in chains for phrase in chain.split("|")]
    document = Document.from_words([*([*words, "."] for words in phrases), ["."] * word_count])
    sentences, entities = iter(document.sentences), []
    for word in document.words:
        word.upos = "PUNCT" if word.form == "." else "PRON" if word.form.islower() else "PROPN"
    for chain in chains:
        entities.append(entity := Entity([]))
        for _, sentence in zip(chain.split("|"), sentences, strict=False):
            words = range(sentence.start, sentence.end - 1)
            mention = document.mention(words, words[-1], attributes={"type": "person"})
            mention.antecedent = entity.mentions[-1] if entity.mentions else None
            entity.mentions.append(mention)
    document.annotate(entities)
    respondents = {
        mention: [next(other for other in document.mentions if other.text == speaker)]
        for address, speaker in replies
        for mention in document.mentions
        if mention.text == address
    }
    cluster_characters(document, load_language("en"), lambda: respondents)
    assert all(m.antecedent.entity == m.entity for m in document.mentions if m.antecedent)
    return ["|".join(map(str, entity.mentions)) for entity in document.entities]


@pytest.mark.parametrize("word_count", [1, MIN_BOOK_WORDS])
def test_titles_split_an_entity_and_pronouns_follow_their_gender(word_count):
    chains = cluster_chains("Mr. Bennet|Mrs. Bennet|he|she", word_count=word_count)
    assert chains == ["Mr. Bennet|he", "Mrs. Bennet|she"]


@pytest.mark.parametrize(
    "names",
    [
        ["Elizabeth Bennet", "Lizzy", "Miss Eliza", "Elizabeth"],
        ["Frederick Wentworth", "Captain Wentworth", "Wentworth", "Frederick"],
        ["Sir Walter Elliot", "Sir Walter"],
    ],
)
def test_variants_of_a_name_are_merged(names):
    assert cluster_chains(*names) == ["|".join(names)]


@pytest.mark.parametrize(
    "names",
    [
        ["Jane Bennet", "Elizabeth Bennet"],
        ["Miss Bennet", "Mrs. Bennet"],
        ["John Dashwood", "Mrs. John Dashwood"],
        ["Charles Wilcox", "Paul Wilcox", "Mr. Wilcox"],
        ["Charles Hayter", "Charles Musgrove"],
    ],
)
def test_relatives_and_namesakes_stay_apart(names):
    assert cluster_chains(*names) == names


@pytest.mark.parametrize(
    ("address", "speaker", "is_merged"),
    [
        ("Mr. Vyse", "Cecil", True),
        ("Mr. Vyse", "Miss Lucy", False),
        ("Mr. Vyse", "George Emerson", False),
    ],
)
def test_a_form_of_address_joins_the_compatible_character_who_replies(address, speaker, is_merged):
    chains = cluster_chains(speaker, *[address] * 3, replies=[(address, speaker)])
    assert len(chains) == (1 if is_merged else 2)


def test_names_that_share_sentences_are_different_characters(resolver):
    scene = "George Emerson waited. Mr. Emerson called George. George followed Mr. Emerson. "
    document = resolver(scene + "The rain fell on the quiet town all day. " * 170)
    entities = {mention.text: mention.entity for mention in document.mentions}
    assert entities["George"] == entities["George Emerson"] != entities["Mr. Emerson"]


def test_a_capitalised_common_word_is_not_part_of_a_name(resolver):
    text = "Meg is my dearest friend. " * 12 + 'He said: "Dearest Meg has gone."'
    (entity,) = {m.entity_object for m in resolver(text).mentions if m.text == "Meg"}
    assert entity.name == "Meg"


def test_a_short_text_keeps_the_resolvers_decision():
    assert cluster_chains("John Smith", "John", word_count=1) == ["John Smith", "John"]
