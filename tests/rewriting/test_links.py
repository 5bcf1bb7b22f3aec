"""Split antecedents, sense anaphors and ellipsis, on given links."""

import pytest

import antecede


@pytest.mark.parametrize(
    ("markup", "ending"),
    [
        ("[Ana]a met [Omar]b. [They]t left.", "Ana and Omar left."),
        ("[Ana]a met [Omar]b. [They]t ran. [Their]t bus left.", "Ana and Omar's bus left."),
        ("[A cat]a met [a dog]b. We fed [them]t.", "We fed the cat and the dog."),
        ("[Ana]a came. [She]a met [Omar]b. [They]t're friends.", "Ana and Omar are friends."),
        ("[She]a met [Omar]b. [They]t left.", "They left."),
    ],
)
def test_split_antecedents(rewritten, markup, ending):
    assert rewritten(markup, "split t a b").endswith(ending)


def test_three_antecedents_are_all_sources(marked):
    document = marked("[Ana]a met [Omar]b and [Kim]c. [They]t left.", "split t a b c")
    (edit,) = antecede.rewrite(document).edits
    assert (edit.kind, edit.new) == ("split", "Ana, Omar and Kim")
    assert [source.text for source in edit.sources] == ["Ana", "Omar", "Kim"]


@pytest.mark.parametrize(
    ("markup", "ending"),
    [
        ("[My laptop]n broke, so I bought [a new one]x.", "a new laptop."),
        ("[My laptop]n broke. [The new ones]x are dear.", "The new laptops are dear."),
        ("We saw [old knives]n and took [the sharp one]x.", "the sharp knife."),
        ("Ana ate [an apple]n. Omar ate [one]x too.", "Omar ate an apple too."),
        ("Ana has [an old coffee machine]n. Omar wants [one]x.", "wants a coffee machine."),
        ("Ana has [three cats]n. [One]x is black.", "One cat is black."),
        ("Ana has [a child]n. Omar has [two]x.", "Omar has two children."),
        ("Ana broke [two cups]n and took [another]x.", "took another cup."),
        ("[The roads of Peru]n beat [those of Chile]x.", "beat the roads of Chile."),
        ("Ana wanted [water]n, but we had [none]x.", "we had no water."),
        ("[Some guests]n sang. [Others]x slept.", "Other guests slept."),
        ("Ana tried [three bikes]n and bought [the cheapest]x.", "the cheapest bike."),
        ("[Your bike]n is old. [Mine]x is new.", "My bike is new."),
        ("[Ana]a likes [my bike]n. We prefer [hers]a.", "We prefer Ana's bike."),
        ("[My bike]n is old. We prefer [Omar's]x.", "We prefer Omar's bike."),
        ("[My laptop]n broke. I got [a new one]x. [It]x is fast.", "The new laptop is fast."),
        ("We stayed [a day]n or [two]x.", "a day or two."),
        ("Ana has [cats]n. [One of them]x is black.", "One of them is black."),
    ],
)
def test_sense_anaphors(marked, markup, ending):
    document = marked(markup, "sense x n" if "]x" in markup else "sense a n")
    if "]x" not in markup:
        document.links[0].anaphor = document.mentions[-1]
    assert antecede.rewrite(document).text.endswith(ending)


@pytest.mark.parametrize(
    ("markup", "ending"),
    [
        ("Ana [bought a bike]V. Omar [did]X too.", "Omar bought a bike too."),
        ("Ana [bought a bike]V. Omar [did]X|n't.", "Omar didn't buy a bike."),
        ("Ana [bought a bike]V, but Omar [did]X not.", "Omar did not buy a bike."),
        ("Ana didn't [buy a bike]V, but Omar [did]X.", "but Omar bought a bike."),
        ("They [watch birds]V, and Omar [does]X too.", "Omar watches birds too."),
        ("Ana [wrote a book]V, and Omar [has]X too.", "Omar has written a book too."),
        ("Ana is [writing a book]V, and Omar [will]X too.", "Omar will write a book too."),
        ("Ana [sang and danced]V. Omar wanted [to]X.", "Omar wanted to sing and dance."),
        ("Ana is [tired]V. Omar [is]X too.", "Omar is tired too."),
        ("Ana was [invited]V. Omar [will]X too.", "Omar will be invited too."),
        ("Ana [bought a bike]V. So [did]X Omar.", "Omar bought a bike too."),
        ("Ana didn't [leave]V. Neither [did]X Omar.", "Neither did Omar leave."),
        (
            "[Omar]o [bought a bike]V, as [did]X [his]o father.",
            "and Omar's father bought a bike too.",
        ),
        ("[A dog]d came. [Ana]a [fed [it]d]V. [Omar]o [did]X too.", "Omar fed the dog too."),
        ("[Ana]a wanted to [sell [her]a bike]V, and [she]a [did]X.", "and Ana sold Ana's bike."),
        # These stay as they are.
        ("[Ana]a [sold [her]a bike]V. [Omar]o [did]X too.", "Omar did too."),
        ("Ana [hurt herself]V. Omar [did]X too.", "Omar did too."),
        ("Ana [bought a bike]V, [did]X|n't she?", "didn't she?"),
        ("Ana [ate more apples]V than Omar [did]X.", "than Omar did."),
        ("Ana didn't [buy any apples]V, but Omar [did]X.", "but Omar did."),
    ],
)
def test_ellipsis(rewritten, markup, ending):
    assert rewritten(markup, "ellipsis X V").endswith(ending)


@pytest.mark.parametrize(
    ("markup", "link"),
    [
        ("[Ana]a met [Omar]b. [They]t left.", "split t a b"),
        ("[My laptop]n broke, so I bought [a new one]x.", "sense x n"),
        ("Ana [bought a bike]V. Omar [did]X too.", "ellipsis X V"),
    ],
)
def test_the_threshold_holds_for_links(marked, markup, link):
    document = marked(markup, link, confidence=0.55)
    assert antecede.rewrite(document).edits == []
    assert [edit.confidence for edit in antecede.rewrite(document, threshold=0.5).edits] == [0.55]


@pytest.mark.parametrize(
    ("kind", "text", "ending"),
    [
        ("split", "Ana met Omar. They left.", "Ana and Omar left."),
        ("sense", "My laptop broke, so I bought a new one.", "a new laptop."),
        ("sense", "Ana has three cats. Omar has two.", "Omar has two cats."),
        ("ellipsis", "Ana bought a bike. Omar did too.", "Omar bought a bike too."),
        ("ellipsis", "Ana bought a bike, but Omar didn't.", "Omar didn't buy a bike."),
    ],
)
def test_from_raw_text(resolver, kind, text, ending):
    if kind not in resolver.model.config.layers:
        pytest.skip(f"the model has no output for {kind}")
    assert antecede.rewrite(resolver(text)).text.endswith(ending)
