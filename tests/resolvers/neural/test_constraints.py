"""Singular *they*, and the constraints on speakers."""

import pytest
from support import chains


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Kim called. They are late.", ["Kim", "They"]),
        ("Priya could not log in. They reset their password.", ["Priya", "They", "their"]),
    ],
)
def test_they_is_singular_where_no_group_is_available(resolver, text, expected):
    assert expected in chains(resolver(text))


@pytest.mark.parametrize(
    "text",
    [
        "Kim called the plumbers. They are late.",
        "Kim called Omar. They are late.",
        "Kim rang the bank. They are closed.",
        "Kim said he had waited. They are late.",
        '"They are late," Kim said. "They are always late."',
    ],
)
def test_they_is_not_singular_where_a_group_may_be_meant(resolver, text):
    assert not any({"Kim", "They"} <= set(chain) for chain in chains(resolver(text)))


def test_a_third_person_pronoun_is_not_its_own_speaker(resolver):
    text = "Omar Haddad: I asked Okafor about the invoice.\n\nEva Lund: Did she answer you?"
    assert not any({"Eva Lund", "she"} <= set(chain) for chain in chains(resolver(text)))


def test_a_speaker_is_not_an_alias_of_a_name_in_the_previous_turn(resolver):
    text = "Omar Haddad: I wrote to Ms. Okafor about the invoice.\n\nEva Lund: Did you hear?"
    assert not any({"Eva Lund", "Ms. Okafor"} <= set(chain) for chain in chains(resolver(text)))
