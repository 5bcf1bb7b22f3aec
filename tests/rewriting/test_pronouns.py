"""The rules, on given entities, so that they do not depend on what the model links."""

import pytest

import antecede


@pytest.mark.parametrize(
    ("markup", "ending"),
    [
        ("[Ana Silva, the mayor of Porto,]a spoke. We heard [her]a.", "We heard Ana Silva."),
        ("[The man who lives next door]a waved. [He]a smiled.", "The man smiled."),
        ("[An old dog]a ran in. Ana fed [it]a.", "Ana fed the old dog."),
        ("[Two dogs]a ran in. [They]a barked.", "The two dogs barked."),
        ("[Another dog]a ran in. [It]a barked.", "The other dog barked."),
        ("[A lot of people]a came. [They]a danced.", "The people danced."),
        ("Ana bought [apples]a. [They]a were sour.", "The apples were sour."),
        ("[Dogs]a are loyal. People love [them]a.", "People love dogs."),
        ("[Dogs]a are loyal. Some of [them]a bite.", "Some of the dogs bite."),
        ("[The Bank of England]a met. [It]a raised rates.", "The Bank of England raised rates."),
        ("[French wine]a is dear. We like [it]a.", "We like French wine."),
        ("- [Logs]a rotate daily. We keep [them]a.", "We keep logs."),
        ("[iPhones]a are dear. [They]a sell well.", "iPhones sell well."),
        ("[The children]a sang. [Their]a teacher wept.", "The children's teacher wept."),
        ("[James]a sang. [His]a teacher wept.", "James's teacher wept."),
        ("[Ana]a sang. The prize was [hers]a.", "The prize was Ana's."),
        ("[Ana]a isn’t here. [Her]a bike is.", "Ana’s bike is."),
        ("[ANA]a SOLD [THE BIKE]b. [SHE]a MISSES [IT]b.", "ANA MISSES THE BIKE."),
        ("[The big\r\ndog]a ran in.\r\n[It]a barked.\r\n", "in.\r\nThe big dog barked.\r\n"),
        ("Ana has [a **red bike]a**. We like *[it]a*.", "We like *the red bike*."),
        ("[Omar]a left. [He]a's tired.", "Omar is tired."),
        ("[Omar]a left. [He]a's been ill.", "Omar has been ill."),
        ("[Omar]a left. [He]a'd lost the key.", "Omar had lost the key."),
        ("[Omar]a left. [He]a'd like a key.", "Omar would like a key."),
        ("[The twins]a left. [They]a've gone home.", "The twins have gone home."),
        ("[The bus]a is late. [It]a'll come.", "The bus will come."),
        ("[Kim]a called. [They]a are late and need help.", "Kim is late and needs help."),
        ("[Kim]a called. [They]a don't know.", "Kim doesn't know."),
        ("[Kim]a called. [They]a're late.", "Kim is late."),
        ("[Ana]a is [a doctor]a. [She]a works hard.", "Ana works hard."),
        ("[The pilot]a is [a hero]a. We met [her]a.", "We met the pilot."),
        ("[Omar]o met [[his]o coach]c. [She]c smiled.", "Omar's coach smiled."),
        ("[[His]o coach]c came. [She]c smiled.", "The coach smiled."),
        ("[My brother]a left. [He]a was tired.", "My brother was tired."),
        ('"[My brother]a left," Ana said. [He]a was tired.', "The brother was tired."),
        ("[[Ana]a and [her]a brother]b left. [They]b ran.", "Ana and her brother ran."),
        ("[Ana]a came. [[She]a and Omar]b left. [They]b ran.", "Ana and Omar ran."),
        ("When [she]a came, [Ana]a sang.", "When Ana came, Ana sang."),
        (
            "[The man in the hat]a met [the man in the coat]b. [He]a smiled.",
            "The man in the hat smiled.",
        ),
    ],
)
def test_a_pronoun_gives_way_to_a_short_name(rewritten, markup, ending):
    assert rewritten(markup).endswith(ending)


@pytest.mark.parametrize(
    "markup",
    [
        "[She]a left. We saw [her]a.",
        "Prices [rose]a. [It]a hurt.",
        "[Every student]a did [his]a homework.",
        "[Someone]a knocked. [He]a left.",
        "[A user]a may close [his]a or [her]a account.",
        "[The bus]a is late, isn't [it]a?",
        "[The twins]a came. We thanked [them]a all.",
        "[Ana and Omar]a came. We like both of [them]a.",
        '[The word]a is short. We wrote "[it]a" twice.',
        "[Support]a is slow. Ask the [IT]a desk.",
        "[Ana]a lives on [her]a own and does [her]a best.",
        "[Dorn]a is [his]a deputy.",
        "[The job]a was hard. Ana did [it]a.",
        "[The dog]a ran in. [It]a was a dog.",
        "[Ana]a (she/[her]a) teaches here.",
    ],
)
def test_some_pronouns_stay(marked, markup):
    assert antecede.rewrite(marked(markup)).edits == []


def test_a_name_never_holds_the_place_that_it_fills(rewritten):
    markup = "[A man who loves [his]a dog]a came."
    assert rewritten(markup) == "A man who loves the man's dog came."
    assert rewritten("[[Its]a owner]a came.") == "Its owner came."


def test_a_path_is_as_sure_as_its_weakest_step(marked):
    document = marked("[Ana]a left. [She]a ran. [She]a fell. [She]a wept.")
    for mention, confidence in zip(document.mentions[1:], (0.99, 0.5, 0.99), strict=True):
        mention.confidence = confidence
    assert antecede.rewrite(document).text == "Ana left. Ana ran. She fell. She wept."
    assert "She" not in antecede.rewrite(document, threshold=0.1).text


def test_expletives_stay_even_in_an_entity(marked):
    document = marked("[The sky]a is grey. [It]a is cold.")
    document.mentions[1].attributes["use"] = "expletive"
    assert antecede.rewrite(document).edits == []


def test_speakers_are_named_on_request():
    text = "Ana: I am late and I like your hat.\nOmar: I made it myself."
    assert antecede.rewrite(text).text.startswith("Ana: I am late and I like your hat.")
    first, second = antecede.rewrite(text, speakers=True).text.splitlines()
    assert first == "Ana: Ana is late and Ana likes Omar's hat."
    assert second.startswith("Omar: I made")  # "Omar made it myself" is no sentence
