import pytest

from antecede.languages import load_language
from antecede.resolvers.turns import find_turns


@pytest.mark.parametrize(
    ("text", "speakers"),
    [
        ("Ana: I like it.\nOmar: Good.", ["Ana", "Omar"]),
        ("**Ana:** I like it.\r\n**Dr. Li (host)**: Good.", ["Ana", "Dr. Li"]),
        ("[10:02] ana_7: hi\n[10:03] bo: you ok\n[10:04] ANA_7: bye", ["ana_7", "bo", "ana_7"]),
        ("Subject: Help\nCustomer: I am stuck.\nSpeaker 2: Why?", ["Customer", "Speaker 2"]),
        ("Subject: I cannot log in\nError: 403\nNote: I tried twice", []),
        ("Steps to reproduce: I click\nExpected result: I get in", []),
        ("Reporter:Why did you go?\nDr. Price:I had to.", ["Reporter", "Dr. Price"]),
        ("Printer: HP 400\nGripe: I cannot print.", []),
        ("Paris: a large city.\nRome: an old one.", []),
        ("Ana said: I am here.\nOmar said: I am too.", []),
        ("I know the\nanswer: I lost. You have two\nchoices: you stay or go.", []),
    ],
)
def test_speakers(text, speakers):
    assert [
        turn.speaker
        for turn in find_turns(text, load_language("en"))
        if turn.label and turn.speaker
    ] == speakers
