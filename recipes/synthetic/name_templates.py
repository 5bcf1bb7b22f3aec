"""Model-written templates for named organisations and places, in the notation of agreement.py.

Without them, every name in a short generated text is a person's, and a network learns that. In
braces, O is an organisation and L a place. Many of their names are surnames, so context decides.
"""

import random

_ORGANISATION_NOUNS = """
Airlines Bank Capital Electric Energy Foods Foundation Group Holdings Industries Institute Insurance
Labs Logistics Media Motors Partners Pharma Press Software Steel Studios Telecom
"""
_PLACE_PATTERNS = "{}", "{}", "{}ville", "{}burg", "Port {}", "{} County", "Lake {}", "New {}"
_ORGANISATION_CLAUSES = [
    *(
        f"{{A}} {verb} {{O}}"
        for verb in ["founded", "resigned from", "invested in", "was laid off by", "has [a job] at"]
    ),
    *(f"{{A}} {verb} {{O}}" for verb in ["interned at", "is employed by", "applied to", "audited"]),
    *(f"{{O}} {verb} {{A}}" for verb in ["employs", "recruited", "appointed", "sponsors"]),
    *(f"{{O}} {verb} {{S}}" for verb in ["manufactures", "recalled", "exports", "supplies"]),
    *(f"[the {noun}] merged with {{O}}" for noun in ["firm", "bank", "publisher", "airline"]),
    *(f"[the {noun}] was acquired by {{O}}" for noun in ["brand", "plant", "startup", "patent"]),
    "{O} is based in {L}",
    "{O} opened [an office] in {L}",
]
_ORGANISATION_SEQUELS = [
    *(f"{{O.subject}} {rest}" for rest in ["went bankrupt", "grew quickly", "reported [a loss]"]),
    *(f"[{{O.possessive}} {noun}] fell" for noun in ["profits", "revenue", "stock"]),
    *(f"{{O.subject}} {verb} {{A.object}}" for verb in ["refunded", "relocated", "compensated"]),
    *(f"{{A.subject}} {verb} {{O.object}}" for verb in ["criticised", "ran", "recommends"]),
    *(f"{{A.subject}} {rest}" for rest in ["was surprised", "retired", "earns well"]),
    "{O.again} declined to comment",
]
_PLACE_CLAUSES = [
    *(f"{{A}} {verb} {{L}}" for verb in ["flew to", "was born in", "drove through", "lives near"]),
    "{A} shipped {T} to {L}",
]
_PLACE_SEQUELS = [
    *(f"{{L.subject}} {rest}" for rest in ["has [a harbour]", "was crowded", "lies inland"]),
    *(f"{{A.subject}} {verb} {{L.object}}" for verb in ["photographed", "explored"]),
    "{A.subject} stayed for [a week]",
]


def build_template(
    rng: random.Random, separator: str, surnames: list[str]
) -> tuple[str, dict[str, tuple[str, str, str]]]:
    """Return a pattern of one or two clauses, and the referents O and L."""
    surname, noun = rng.choice(surnames), rng.choice(_ORGANISATION_NOUNS.split())
    organisation = rng.choice([surname, f"{surname} {noun}"])
    place = rng.choice(_PLACE_PATTERNS).format(rng.choice(surnames))
    is_organisation = rng.random() < 0.75
    pattern = rng.choice(_ORGANISATION_CLAUSES if is_organisation else _PLACE_CLAUSES)
    sequel = rng.choice(_ORGANISATION_SEQUELS if is_organisation else _PLACE_SEQUELS)
    if rng.random() < 0.8 and ("{A" in pattern or "{A" not in sequel):
        pattern += separator + sequel
    return f"{pattern}.", {"O": ("it", organisation, surname), "L": ("it", place, place)}
