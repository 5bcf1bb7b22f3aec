"""Edits keep the meaning. Entities are given, and are sometimes deliberately mislinked."""

import pytest

import antecede
from antecede.document.quotations import Quotation


@pytest.fixture
def predicted(marked):
    """Like `marked`, with a resolver's confidence on every mention and link."""

    def annotate(markup, *links):
        document = marked(markup, *links, confidence=0.95)
        for mention in document.mentions:
            mention.confidence = 0.95
        return document

    return annotate


@pytest.mark.parametrize(
    "quotation",
    [
        '"[He]o never paid me," Ana said.',
        "“Ana told me “[he]o left” and [he]o did,” Eva said.",
        "‘[He]o didn’t pay the boys’ bill, and [he]o left,’ Ana said.",
        "'[He]o never\npaid me,' Ana said.",
        'Ana said: "[He]o never paid me.\n\n"[He]o never will."',
        'Ana said: "I waited.\n\nThen [he]o left."',
        'The 5" disk broke. "[He]o never paid me," Ana said.',
        "&quot;[He]o never paid me,&quot; Ana said.",
        "\n\n> [He]o never paid me.\n\n",
    ],
)
def test_quotations_stay_verbatim(marked, quotation):
    document = marked(f"[Omar Khan]o came. {quotation} [He]o smiled.")
    for options in {}, {"chunk_words": 4}:
        assert [edit.old for edit in antecede.rewrite(document, **options).edits] == ["He"]
        assert antecede.rewrite(document, **options).text.endswith("Omar Khan smiled.")


def test_an_annotated_quotation_needs_no_marks(marked):
    document = marked("[Omar]o came. [He]o never paid, said Ana.")
    document.quotations = [Quotation(document, 11, 25)]
    assert antecede.rewrite(document).edits == []


def test_apostrophes_and_inches_open_no_quotation(rewritten):
    assert "Omar sold" in rewritten(
        "[Omar]o has a 5\" disk. In the '90s [he]o sold the boys' toys."
    )


@pytest.mark.parametrize(
    "markup",
    [
        "[People]a should lock [their]a doors.",
        "[People]a must register. [They]a should bring [their]a cards.",
        "[Cyclones]a lose [their]a strength when [they]a reach land.",
        "[A good teacher]a knows [his]a students.",
        "If [a tenant]a is late, [she]a pays a fee.",
        "[Many students]a lost [their]a keys.",
        "Each party shall guard [the other party]a's data with the care [it]a uses for [its]a own.",
        "[The vendor]a came. Every customer must keep [his]a receipt.",
        "[The Parties]a shall bear [their]a respective costs.",
        "[Half of the voters]a stayed home. [They]a were tired.",
        "[A lot of the players]a left. [They]a were tired.",
        "We waited [about 20 years]a. [They]a passed slowly.",
        "[The clause of the contract]a is void. [Its]a wording is vague.",
        "[The French]a sent [their]a fleet.",
        "[The banks]a, for [their]a part, agreed.",
        "[The web]a, as we know [it]a, is gone.",
        "[William]a took [his]a own boat.",
        "[The statute]a is valid on [its]a face.",
    ],
)
def test_generic_bound_and_partial_references_stay(marked, markup):
    assert antecede.rewrite(marked(markup)).edits == []


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("about 200 workers", "The workers"),
        ("up to 10,000 entries", "The entries"),
        ("more than fifty young workers", "The young workers"),
        ("at least three workers", "The workers"),
        ("between 20 and 30 workers", "The workers"),
        ("only two workers", "The workers"),
        ("nearly 50,000 Huguenots", "The Huguenots"),
        ("several hundred workers", "The workers"),
        ("2 million workers", "The workers"),
        ("hundreds of workers", "The workers"),
        ("two workers", "The two workers"),
    ],
)
def test_an_inexact_quantity_is_not_repeated(rewritten, phrase, expected):
    assert rewritten(f"We counted [{phrase}]a. [They]a waited.").endswith(f". {expected} waited.")


@pytest.mark.parametrize(
    ("markup", "ending"),
    [
        ("[Provider]p shall pay [its]p staff.", "pay Provider's staff."),
        ("[Licensed Products]p are sold here. Buyer may resell [them]p.", "Licensed Products."),
        ("[Software]s is licensed. Buyer may copy the Software and sell [it]s.", "sell Software."),
        ("[Water]w is scarce. We save [it]w.", "We save water."),
        ("Provider shall defend [Customer]c and [its]c Affiliates.", "and Customer's Affiliates."),
        ("[Provider]p shall defend [Customer]c and [its]p Affiliates.", "and its Affiliates."),
        ("[Acme]p shall pay [the Bank]c, [its]p agents and heirs.", "its agents and heirs."),
        ("[Ana]a lost [[her]a mother]m and [her]a father.", "Ana's mother and Ana's father."),
        ("[Panthers]p fans cheered. [The Panthers]p lost [their]p game.", "the Panthers' game."),
        ("[The BBC]b grew. [BBC]b staff like [it]b.", "staff like the BBC."),
        ("[Rao and colleagues]r tested it. [They]r agreed.", "Rao and colleagues agreed."),
        ("Ana always loved [tigers]t. [They]t are big.", "Tigers are big."),
        ("[The police]p came. [They]p were late.", "The police were late."),
        ("[Acme Inc.]a grew. Banks like [it]a.", "Banks like Acme Inc."),
    ],
)
def test_defined_terms_and_coordinations(predicted, markup, ending):
    assert antecede.rewrite(predicted(markup)).text.endswith(ending)


@pytest.mark.parametrize(
    ("markup", "link"),
    [
        ("Those who received the drug had [lower HbA1c]N than [those who did not]X.", "sense X N"),
        ("The thief harmed [the officer]N and [others]X.", "sense X N"),
        ("We saw [90 civilians]N and [seventeen from the army]X.", "sense X N"),
        ("Ana put [a lamp]N on the desk near the door. Omar broke [the old one]X.", "sense X N"),
        ("Ana says that failure is [impossible]V, but you [can]X.", "ellipsis X V"),
        ("Ana [bought a bike]V. Eva sang, and Omar [did]X too.", "ellipsis X V"),
        ("[Rollo]A led [the Normans]B. [They]X were famous.", "split X A B"),
        ("[Ana]A met [Omar]B and two guests. [They]X left.", "split X A B"),
        ("They [refused at first]V, but [did]X so later.", "ellipsis X V"),
        ("Farming has [gained ground]V, as [have]X ethno-biology and law.", "ellipsis X V"),
        ("I would like to [ask a question]V, if I [may]X.", "ellipsis X V"),
    ],
)
def test_predicted_links_need_syntactic_support(predicted, markup, link):
    assert antecede.rewrite(predicted(markup, link)).edits == []


def test_two_merged_parties_do_not_swap_a_possessor(predicted):
    document = predicted("[Licensee]p shall pay [Licensor]p and [its]p officers.")
    document.mentions[2].antecedent = document.mentions[0]
    assert antecede.rewrite(document).edits == []


def test_a_subjects_possessive_does_not_weaken_the_path(predicted):
    document = predicted("[Noor]n lost [her]n keys. A neighbour helped [her]n.")
    document.mentions[1].confidence = 0.45
    assert antecede.rewrite(document).text.endswith("helped Noor.")
    document = predicted("Eva came. [Noor]n lost [her]n keys. A neighbour helped [her]n.")
    document.mentions[1].confidence = 0.45
    assert antecede.rewrite(document).edits == []


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("[They]k are late.", "Kim is late."),
        ("Are [they]k late?", "Is Kim late?"),
        ("[They]k weren't ready.", "Kim wasn't ready."),
        ("[They]k've left and have no key.", "Kim has left and has no key."),
        ("[They]k can come and stay.", "Kim can come and stay."),
        ("[They]k don't smoke or drink.", "Kim doesn't smoke or drink."),
        ("[They]k study and try hard.", "Kim studies and tries hard."),
        ("[They]k are friends.", "They are friends."),
        ("We insist that [they]k leave.", "We insist that they leave."),
    ],
)
def test_verbs_agree_with_a_singular_they(predicted, sentence, expected):
    assert (
        antecede.rewrite(predicted(f"[Kim]k called. {sentence}")).text == f"Kim called. {expected}"
    )


@pytest.mark.parametrize(
    "markup",
    [
        "[The user]a must enter [their]a password.",
        "[Students]a must register. [They]a need a card.",
    ],
)
def test_a_generic_person_is_not_named(predicted, markup):
    document = predicted(markup)
    document.mentions[0].attributes["type"] = "person"
    assert antecede.rewrite(document).edits == []


def test_a_singular_they_with_no_rival_passes_the_threshold(predicted):
    document = predicted("[Kim]k called. [They]k are late.")
    document.mentions[0].attributes["type"] = "person"
    document.mentions[1].confidence = 0.6
    assert antecede.rewrite(document).text == "Kim called. Kim is late."


def test_they_is_not_singular_where_a_group_is_available(predicted):
    document = predicted("[Kim]k called [the drivers]d. [They]k are late.")
    document.mentions[1].attributes["type"] = "person"
    assert antecede.rewrite(document).edits == []


@pytest.mark.parametrize(
    ("dialogue", "ending"),
    [
        ("Al: I am done.\nCarol: Me too.\nAl: Bob, can you write it?", "Bob, can Bob write it?"),
        ("Al: I am done.\nCarol: Thanks, Bob. You were quick.", "Bob was quick."),
        ("Al: I am done.\nEva: I am too.\nKim: Can you write?", "Can you write?"),
        ("Al: I ask why.\nEva: When you heat it, your ice melts.", "you heat it, your ice melts."),
        ("Ana: I sent it.\nOmar: Thank you.", "Omar: Thank you."),
        ("Ana: I sent it.\nAgent: Oh, I see.", "Oh, I see."),
        ("Ana: I sent it.\nAgent: I see the error.", "Agent sees the error."),
        ("Ana: I sent it.\nOmar: Well, you know, I mean, it broke.", "you know, I mean, it broke."),
        ("Ana: Thanks.\nOmar: You're welcome. I like your hat.", "welcome. Omar likes Ana's hat."),
        ('Ana: I sent it.\nOmar: Eva said "I like you".', '"I like you".'),
    ],
)
def test_vocatives_and_formulas(dialogue, ending):
    assert antecede.rewrite(dialogue, speakers=True).text.endswith(ending)


def test_a_speakers_possessive_has_one_form(rewritten):
    dialogue = "Agent: Can I help?\nCustomer: [[My]c husband]h updated it. [He]h is upset."
    expected = "Customer's husband updated it. Customer's husband is upset."
    assert rewritten(dialogue, speakers=True).endswith(expected)


@pytest.mark.parametrize(
    "text",
    [
        "\tAna sold her bike.\n\tOmar left.\n",
        "The end.\n\n~~~\n\nAna sold her bike.\n",
        "Use the <script> tag. Ana sold her bike. Close it with </script> later.",
        "Use `<pre>` first. Ana sold her bike. Use `</pre>` last.",
        "One ` tick.\n\nAna sold her bike. Another ` tick.",
        "[Ana sold her bike](https://example.org/her_(bike) 'her title').",
    ],
)
def test_prose_near_markup_is_rewritten(text):
    assert antecede.rewrite(text).text == text.replace("sold her", "sold Ana's")
