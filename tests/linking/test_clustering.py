import pytest

from antecede.linking import EntityProfile, assign_corpus_ids, build_profiles


def create_person(key, **fields):
    return EntityProfile(key, type="person", **fields)


@pytest.mark.parametrize(
    ("profiles", "expected"),
    [
        ([create_person("okafor"), None, create_person("maria okafor"), None], [0, 1, 0, 2]),
        ([create_person(key) for key in ("ana silva", "rui silva", "silva")], [0, 1, 2]),
        ([create_person(key) for key in ("ana silva", "ana", "ana")], [0, 1, 2]),
        ([create_person(key) for key in ("jo f king", "jo neely king", "jo fay king")], [0, 1, 0]),
        (
            [create_person("kim lee", facts={"gender": g}) for g in ("masc", "fem", "fem")],
            [0, 1, 1],
        ),
        ([create_person("jordan"), EntityProfile("jordan", type="place")], [0, 1]),
        ([EntityProfile("agreement", is_local=True)] * 2, [0, 1]),
        ([EntityProfile("acme", known_key=key) for key in "121"], [0, 1, 0]),
        (
            [
                create_person("ana silva", descriptions=["chemist"], context=["basf"]),
                create_person("ana silva", descriptions=["goalkeeper"], context=["benfica"]),
                create_person("ana silva", context=["benfica"]),
                create_person("ana silva", descriptions=["researcher"], context=["basf"]),
            ],
            [0, 1, 1, 0],
        ),
        (
            [
                EntityProfile("american bar association", ["aba"], context=["chicago"]),
                EntityProfile("american bankers association", ["aba"], context=["fed"]),
                EntityProfile("aba", is_acronym=True, context=["fed"]),
            ],
            [0, 1, 1],
        ),
    ],
)
def test_corpus_ids(profiles, expected):
    assert assign_corpus_ids(profiles) == expected


@pytest.mark.parametrize(
    ("name", "first", "second", "is_same"),
    [
        ("paris", "We flew to Paris, Texas.", "We flew to Paris, France.", False),
        ("john smith", "John Smith (born 1950) sang.", "John Smith (born 4 May 1982) sang.", False),
        ("ana silva", "Ana Silva, a chemist, spoke.", "Ana Silva is a goalkeeper.", False),
        ("nestle", "We sued Nestlé S.A. today.", "She works for Nestle.", True),
    ],
)
def test_namesakes_in_text(name, first, second, is_same, resolver):
    profiles = [
        next(
            profile for profile in build_profiles(resolver(text)) if profile and profile.key == name
        )
        for text in (first, second)
    ]
    assert assign_corpus_ids(profiles) == [0, 0 if is_same else 1]
