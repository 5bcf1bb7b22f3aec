"""Model-written templates for sense anaphors. In brackets is the anaphor; in angles, its noun."""

import random
import re

from antecede.document import Span


def _list(text: str) -> list[str]:
    return [item.strip() for item in text.split("|")]


FILLERS = {
    "name": _list(
        "Ana|Omar|Priya|Tom|Mei|Lucas|Sara|Kofi|Elena|John|Mary|Ivan|my sister|his father|"
        "our neighbour|the manager|her friend|my boss"
    ),
    "adjective": _list("new|bigger|cheaper|red|blue|small|better|different|green|large|used|nice"),
    "number": _list("two|three|four|five|six|ten|twelve|twenty|7|30"),
    "owned": _list("mine|yours|hers|ours|theirs"),
    "get": _list("bought|ordered|found|borrowed|chose|wanted|got|took|picked|needed|sold|brought"),
    "where": _list(
        "at the market|in the morning|last week|on the way to work|from a shop in town|"
        "after the meeting|for the trip|during the holidays|before lunch|yesterday|last year"
    ),
    "thing": _list(
        "car|bike|laptop|phone|book|coat|ticket|lamp|chair|table|cake|shirt|hat|pen|bag|camera|"
        "kettle|ladder|guitar|boat|map|cup|jacket|printer|blanket|candle|key|notebook|cat|dog|"
        "horse|cookie|painting|tent|rug|sofa|basket|bottle|helmet|pillow|house|plant|sweater|"
        "lemon|melon|pear|rope|lantern|stamp|ring|towel|desk|clock|truck|toy|pizza|magazine"
    ),
    "stuff": _list("milk|coffee|bread|sugar|paint|tea|rice|soup|money|paper|wine|cheese|water"),
}
OPENINGS = {
    False: _list(
        "{name} {get} a <{thing}> {where}|{name} {get} a {adjective} <{thing}>|"
        "{name} lost the old <{thing}> {where}|{name}'s <{thing}> was too small|"
        "The <{thing}> in the photo looked old|I didn't like the {adjective} <{thing}>|"
        "{name} has a {adjective} <{thing}>|{where}, {name} showed us a <{thing}>|"
        "My <{thing}> disappeared {where}|This <{thing}> costs too much money|"
        "{name} gave the <{thing}> to a friend|We {get} the first <{thing}> {where}"
    ),
    True: _list(
        "{name} {get} {number} <{thing}s> {where}|{name} has {number} <{thing}s>|"
        "The shop had many <{thing}s> on sale|We looked at several <{thing}s> {where}|"
        "There were {number} <{thing}s> in the picture|{name} likes {adjective} <{thing}s>|"
        "{name} showed the <{thing}s> to a customer|Some <{thing}s> arrived {where}"
    ),
}
THINGS = _list(
    "{name} {get} a {adjective} [one]|{name} {get} [another]|I need [another]|"
    "{name} has [{number}]|"
    "{name} {get} [one] too|{name} {get} the {adjective} [one]|we {get} [{number}] {where}|"
    "[{owned}] is much older|{name} prefers [{owned}]|[{name}]'s is better|{name} has [none]|"
    "I like this [one] more|{name} {get} the [one] near the door|we {get} {number} [more]|"
    "{name} only has [one]|{name} {get} the [cheapest]|the {adjective} [ones] were gone|"
    "{name} {get} another [one]|the [second] was better|I have my [own]|{name} {get} [{owned}]"
)
SEVERAL_THINGS = _list(
    "{name} {get} the [others]|[some] were too expensive|[those] in the window were sold|"
    "{name} {get} a [few]|we didn't buy [any]|the [best] came from Italy|[most] were quite old|"
    "{name} {get} the {adjective} [ones]|[one] was missing|{name} {get} [several]|"
    "[many] had been damaged|{name} {get} a [couple]|the [rest] went into storage|"
    "{name} {get} a [dozen]|the [first] was the wrong size|[each] had a label"
)
SEQUELS = {
    ("object", False): THINGS,
    ("object", True): THINGS + SEVERAL_THINGS * 2,
    ("person", True): _list(
        "[some] agreed|[others] stayed at home|[many] refused to speak|[{number}] arrived late|"
        "the younger [ones] laughed|[most] said nothing|a [few] complained|[one] was my friend|"
        "[those] from the north disagreed|{name} knew [several] by name|the [oldest] spoke first"
    ),
    ("event", False): _list(
        "the next [one] is on Friday|[another] took place in May|{name} missed the last [one]"
    ),
    ("place", True): _list(
        "{name} has visited [{number}]|the [largest] is in the north|[some] are hard to reach"
    ),
}
STUFF = _list(
    "We ran out of <{stuff}>, so {name} {get} [some].|{name} wanted <{stuff}>, but we had [none].|"
    "I looked for <{stuff}> {where} and couldn't find [any].|"
    "Do we need <{stuff}>? I have [plenty].|"
    "The <{stuff}> was gone, and {name} {get} [more].|"
    "{name} asked for <{stuff}>. There isn't [much].|"
    "The <price> of {stuff} is higher than [that] of {stuff}.|"
    "The <colour> of the {thing} matches [that] of the {thing}.|"
    "The <{thing}s> of today are better than [those] of the past."
)
NOT_ANAPHORS = _list(
    "one must be careful|no one noticed|{name} turned {number} in May|we left at {number}|"
    "one never knows|one day it will matter|they thanked one another|that was a mistake|"
    "one of the neighbours complained|those who wait are rewarded|it took {number} hours|"
    "{name} has one brother|some of the staff left|another week went by"
)


def _filled(template: str, rng: random.Random) -> tuple[str, dict[str, Span]]:
    """The text, and the spans that were in brackets and in angles. No filler is used twice."""
    left = {slot: rng.sample(options, 4) for slot, options in FILLERS.items()}
    marked = re.sub(r"\{(\w+)\}", lambda slot: left[slot[1]].pop(), template)
    marked = re.sub(r"(^|[.?] )(\W?[a-z])", lambda m: m[1] + m[2].upper(), marked)
    text, spans = "", {}
    for plain, bracket, inside in re.findall(r"([^<\[]*)(?:([<\[])(.*?)[>\]])?", marked):
        spans[bracket] = len(text + plain), len(text + plain + inside)
        text += plain + inside
    return text, spans


def sequel(kind: str, plural: bool, rng: random.Random) -> tuple[str, Span] | None:
    """A sentence that leaves out a noun of this semantic type, with its anaphor."""
    if (kind, plural) not in SEQUELS:
        return None
    text, spans = _filled(rng.choice(SEQUELS[kind, plural]) + ".", rng)
    return text, spans["["]


def made_up(rng: random.Random) -> tuple[str, Span | None, Span]:
    """A short text, its anaphor if it has one, and its noun."""
    plural, draw = rng.random() < 0.45, rng.random()
    second = rng.choice(NOT_ANAPHORS if draw < 0.17 else SEQUELS["object", plural])
    joint = rng.choice([". ", ". ", ", but ", ", and ", " and "])
    template = (
        rng.choice(STUFF) if draw > 0.9 else f"{rng.choice(OPENINGS[plural])}{joint}{second}."
    )
    text, spans = _filled(template, rng)
    return text, spans.get("["), spans["<"]
