"""Model-written templates for bridging, deixis and expletives, in the notation of agreement.py.

Corpora show these only inside long texts, and users try them in two sentences. In braces: W is a
whole, R its part or role, E an expletive, N an actor, and D points to the clause between « and ».
"""

import random

# A whole: its parts; the people and things that go with it.
WHOLES = """
house: roof door kitchen garden windows cellar walls; owner rent neighbours
flat: bathroom balcony ceiling floor; landlord rent
car: engine brakes tyres windscreen boot seats; driver keys price
bicycle: chain pedals wheels handlebars frame; lock price
bus: doors engine seats; driver passengers fare
train: carriages doors; conductor passengers tickets
ship: deck hull mast cabins; captain crew cargo
plane: wings cabin engines; pilot crew passengers
book: cover pages preface ending; author publisher title
letter: signature margins; envelope sender handwriting
report: summary appendix introduction; authors findings
film: ending soundtrack opening; director actors plot
song: chorus melody; singer lyrics
restaurant: kitchen terrace tables; waiter menu chef food bill
hotel: lobby rooms pool lift; receptionist guests staff
school: classrooms playground library; teachers pupils principal
hospital: wards entrance; nurses doctors patients
shop: shelves window counter; cashier customers prices
church: tower altar bells; priest congregation
village: square streets; mayor inhabitants
company: headquarters factories; founder employees shareholders
tree: trunk branches leaves roots bark; shade
laptop: screen keyboard battery hinge; charger warranty
phone: screen camera battery; charger price
jacket: sleeves collar zip pockets; colour size
table: legs top drawer; price
bottle: neck label; cork contents
guitar: strings neck; case sound
painting: frame background; artist colours
wedding: ceremony reception; bride groom guests
concert: encore interval; audience band tickets
match: start end; referee players score
meeting: start end; agenda chair minutes
trial: verdict; judge jury defendant
experiment: end; results participants
"""
MOVABLE = "car bicycle book laptop phone jacket table bottle guitar painting house flat"
WITH_WHOLES = [
    *(f"{{A}} {verb} {{W}}" for verb in ["liked", "described", "remembered", "chose", "mentioned"]),
    "{A} told {B} about {W}",
    "{W} impressed {A}",
]
WITH_GOODS = [f"{{A}} {verb} {{W}}" for verb in ["bought", "found", "sold", "inherited", "has"]]
ABOUT_PARTS = [
    *(f"{{R}} {rest}" for rest in ["looked fine", "seemed odd", "needed attention", "had changed"]),
    *(f"{{R}} {verb} {{A.object}}" for verb in ["surprised", "annoyed", "pleased", "worried"]),
    *(f"{{A.subject}} {verb} {{R}}" for verb in ["loved", "hated", "noticed", "asked about"]),
]
CLAUSES = [
    *(f"{{A}} {rest}" for rest in ["resigned", "arrived late", "refused to pay", "moved away"]),
    *(f"{{A}} {verb} {{T}}" for verb in ["broke", "lost", "sold", "forgot", "returned"]),
    *(f"{{A}} {verb} {{B}}" for verb in ["lied to", "ignored", "fired", "apologised to"]),
    *(f"[the {noun}] closed" for noun in ["shop", "factory", "school", "road"]),
    *(f"[{noun}] {verb}" for noun in ["prices", "sales", "wages"] for verb in ["rose", "fell"]),
    *(f"[the {noun}] was cancelled" for noun in ["flight", "concert", "order"]),
    *(f"[the {noun}] crashed" for noun in ["server", "market", "program"]),
]
ABOUT_CLAUSES = [
    *(
        f"{{D}} {verb} {whom}"
        for verb in ["upset", "surprised", "worried"]
        for whom in ["[us]", "[me]"]
    ),
    *(f"{{D}} {rest}" for rest in ["was unexpected", "happened twice", "caused [trouble]"]),
    *(f"{who} {verb} {{D}}" for who in ["[we]", "[I]"] for verb in ["had expected", "regret"]),
]
EXPLETIVES = [
    *(f"{{E}} {verb}" for verb in ["rains", "rained", "snows", "snowed", "hailed", "poured"]),
    *(f"{{E}} {be} {verb}" for be in ["is", "was"] for verb in ["raining", "snowing", "drizzling"]),
    *(f"{{E}} {be} {rest}" for be in ["is", "was"] for rest in ["getting late", "dark outside"]),
    *(f"{{E}} {rest}" for rest in ["started to rain", "stopped snowing", "will rain", "got dark"]),
    *(f"{{E}} {rest}" for rest in ["rains a lot", "rained heavily", "is sunny", "was windy"]),
    *(f"{{E}} {verb} that {{B}} had left" for verb in ["seemed", "turned out", "appeared"]),
]
# Without these, a short sentence that starts with "it" would always be about the weather.
ACTORS = """
cat horse bird fox cow goat wolf duck lion bee mouse puppy owl: came in, appeared, woke up, stood still, jumped, ran past; growled, slept, howled, hissed, fled, ate, squealed, waited, looked hungry, was tired, is sleeping, started to run
bus train van truck tractor boat plane ambulance: arrived, stopped, went by, turned round; stalled, left, honked, waited, skidded, sped off, was empty, is leaving, started to shake
kettle printer phone fridge lamp radio clock machine: fell over, came on, stood there; beeped, hummed, broke, rang, rattled, works, leaked, was old, is buzzing, stopped working
parcel letter bottle vase box ball: arrived, fell, lay there, turned up; cracked, vanished, rolled, opened, smelled, was long, was wet, looked new
"""  # noqa: E501

Referent = tuple[str, str, str]


def template(
    chance: random.Random, join: str, opening: str
) -> tuple[str, dict[str, Referent], str]:
    """Return a pattern, its further referents, and the relation of R to W."""
    whole, _, rest = chance.choice(WHOLES.strip().split("\n")).partition(": ")
    relation, nouns = chance.choice(
        [*zip(["entity-meronomy", "entity-associative"], rest.split("; "), strict=True)]
    )
    article = chance.choice(["an" if whole[0] in "aeiou" else "a", "the", "an old", "a new"])
    referents = {
        "W": ("it", f"{article} {whole}", f"the {whole}"),
        "R": ("it", f"the {chance.choice(nouns.split())}", ""),
        "D": ("it", chance.choice(["that", "this"]), ""),
        "E": ("it", "it", ""),
    }
    actors, _, verbs = chance.choice(ACTORS.strip().split("\n")).partition(": ")
    actor, (entry, act) = chance.choice(actors.split()), (v.split(", ") for v in verbs.split("; "))
    article = chance.choice(["an" if actor[0] in "aeiou" else "a", "the", "a small"])
    referents["N"] = "it", f"{article} {actor}", ""
    entrance = chance.choice([*(f"{{N}} {verb}" for verb in entry), "{A} saw {N}", "{A} has {N}"])
    first = chance.choice(WITH_WHOLES + WITH_GOODS * (whole in MOVABLE.split()))
    weather = chance.choice(EXPLETIVES)
    patterns = [
        first + join + chance.choice(ABOUT_PARTS),
        f"«{chance.choice(CLAUSES)}». {chance.choice(ABOUT_CLAUSES)}",
        chance.choice(
            [
                weather,
                *[f"{opening}{join}{weather}", f"{weather}. {opening}"] * ("B" not in weather),
            ]
        ),
        f"{entrance}{join}{{N.subject}} {chance.choice(act)}",
    ]
    return chance.choices(patterns, [4, 3, 2, 3])[0] + ".", referents, relation
