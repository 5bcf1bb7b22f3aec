"""What a configuration holds. docs/rules.md describes each key."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from antecede.resolvers.rules.conditions import Test, always, nothing
from antecede.resolvers.rules.edits import TreeEdit
from antecede.resolvers.rules.lexicon import TableName

OnWord = Annotated[Test, "word"]
OnMention = Annotated[Test, "mention"]
Factor = Annotated[tuple[str, Test], "factor"]
"""A condition on a mention, with its text for explanations."""
RelationName = Annotated[str, "relation"]
Clash = Literal[
    "number", "gender", "person", "type", "cardinality", "voice", "antonyms", "names", "modifiers",
    "nesting", "binding",
]  # fmt: skip
Feature = Literal["form", "definite", "number", "gender", "person", "type", "use"]


@dataclass
class Edit:
    nodes: list[OnWord] = field(default_factory=list)
    where: str = ""
    set: str = ""
    enabled: bool = True

    def __post_init__(self) -> None:
        self.apply = TreeEdit(self.nodes, self.where, self.set).apply


@dataclass
class Extraction:
    heads: OnWord = nothing
    never: OnWord = nothing
    breaks: OnWord = nothing
    deep_breaks: OnWord = nothing
    conjuncts: OnWord = nothing
    parted_modifiers: OnWord = nothing
    modifiers: OnWord = nothing
    name_parts: OnWord = nothing
    atomic: OnWord = nothing
    clauses: OnWord = nothing
    zeros: OnWord = nothing
    detached: OnWord = nothing
    numerals: dict[str, int] = field(default_factory=dict)
    default_type: str = ""
    name_types: list[str] = field(default_factory=list)


@dataclass
class Speech:
    quotes: list[str] = field(default_factory=list)
    verbs: OnWord = nothing


@dataclass
class Binding:
    transparent: OnWord = nothing
    free: OnMention = nothing


@dataclass
class Stemming:
    endings: list[str] = field(default_factory=list)
    shortest: int = 4


@dataclass
class Salience:
    sentences: float = 0.0
    words: float = 0.0
    chain: float = 0.0
    expected: float = 0.0
    antecedent: dict[Factor, float] = field(default_factory=dict)
    anaphor: dict[Factor, float] = field(default_factory=dict)
    match: dict[RelationName, float] = field(default_factory=dict)
    least: float = float("-inf")


@dataclass
class Rule:
    about: str = ""
    kind: Literal["identity", "bridging", "near-identity", "sense", "ellipsis"] = "identity"
    anaphor: OnMention = always
    unless: OnMention = nothing
    antecedent: OnMention = always
    among: Literal["mentions", "clauses"] = "mentions"
    match: list[RelationName] = field(default_factory=list)
    direction: Literal["back", "forward", "both"] = "back"
    distance: int = 1_000_000
    candidates: int = 30
    ignore: list[Clash] = field(default_factory=list)
    rank: str = ""
    propagate: Literal["to-anaphor", "to-antecedent", "none"] = "to-anaphor"
    final: bool = True
    confidence: Annotated[float, "share"] = 0.5
    exempt: bool = False
    label: str = ""
    extent: Literal["phrase", "subtree"] = "phrase"
    before: str = ""
    enabled: bool = True


@dataclass
class Split:
    anaphor: OnMention = nothing
    member: OnMention = always
    same_node: float = 0.0
    argument: float = 0.0
    same_position: float = 0.0
    other_position: float = 0.0
    same_restriction: float = 0.0
    other_restriction: float = 0.0
    rank: str = ""
    distance: int = 2
    pair: dict[RelationName, float] = field(default_factory=dict)
    recency: list[float] = field(default_factory=list)
    confidence: Annotated[float, "share"] = 0.5
    exempt: bool = False


@dataclass
class Output:
    remove: OnMention = nothing
    remove_unlinked: OnMention = nothing
    one_type: bool = True
    scheme: str = ""


@dataclass
class Settings:
    tables: list[str] = field(default_factory=list)
    entries: dict[TableName, dict[str, list[str]]] = field(default_factory=dict)
    lists: dict[str, str | list[str]] = field(default_factory=dict)
    edits: dict[str, Edit] = field(default_factory=dict)
    mentions: Extraction = field(default_factory=Extraction)
    features: dict[Feature, dict[str, OnMention]] = field(default_factory=dict)
    speech: Speech = field(default_factory=Speech)
    binding: Binding = field(default_factory=Binding)
    stemming: Stemming = field(default_factory=Stemming)
    salience: dict[str, Salience] = field(default_factory=dict)
    rules: dict[str, Rule] = field(default_factory=dict)
    split: Split = field(default_factory=Split)
    output: Output = field(default_factory=Output)
