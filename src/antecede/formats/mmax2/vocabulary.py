"""What the attributes of MMAX2 schemes mean. MMAX2 itself fixes none of them."""

import re

from antecede.document import LinkKind

MENTION_LEVELS = (("coref",), ("phrase",), ("primmark", "secmark"))
"""The first group that a project has holds its mentions; ARRAU's `phrase` repeats `coref`."""
ANAPHORIC_ATTRIBUTE = re.compile("ante|coref|anaph|bridg|related|pointer")
MENTION_LEVEL_NAME = re.compile("coref|anaph|mention|referen")
SENTENCES = "sentence"
SENTENCE_LEVELS = SENTENCES, "sentences"
SECOND = "_2"  # ends the attributes of a second reading

POINTER = re.compile(r"(?:\w+:)?markable_\w+(?:;(?:\w+:)?markable_\w+)*;?")
CONFIDENCE = re.compile(r"[01](\.\d+)?")
SET = re.compile(r"set_\d+")
IDENTITY_POINTERS = (
    "single_phrase_antecedent",
    "anaphor_antecedent",
    "identical_antecedent",
    "antecedent",
    "dir_antecedent",
)
LINK_POINTERS: dict[str, LinkKind] = {  # the first of a kind is the one that we write
    "multiple_phrase_antecedents": "split",
    "segment_antecedent": "deixis",
    "related_phrase": "bridging",
    "bridging_antecedent": "bridging",
    "nident_antecedent": "near-identity",
    "sense_antecedent": "sense",
    "ellipsis_antecedent": "ellipsis",
    "connective_antecedent": "connective",
}
LINK_LABELS: dict[LinkKind, tuple[str, ...]] = {  # from the top of a hierarchy down
    "bridging": (
        "related_rel",
        "bridging_type",
        "specify_entity-att_func",
        "specify_set-membership",
        "ante_sub_bridging",
    ),
    "near-identity": (
        "nident_type",
        "meronymy_type",
        "name_metonymy_type",
        "spatio_temporal_relation_type",
    ),
}
_RENAMED = {"category": "type", "type": "anaphoric_type"}  # our `type` is the semantic one
_ORIGINAL = {ours: theirs for theirs, ours in _RENAMED.items()}


def label_attributes(kind: LinkKind) -> tuple[str, ...]:
    return LINK_LABELS.get(kind, (f"{kind}_relation",))


def join_labels(values: dict[str, str]) -> str:
    """Join the values of `label_attributes` into a path, without those that mean no label."""
    return "/".join(value for value in values.values() if value not in ("empty", "none"))


def host_attribute(kind: LinkKind) -> str:
    return f"{kind}_host"


def confidence_attribute(kind: LinkKind) -> str:
    return f"{kind}_confidence"


def unanchored_attribute(kind: LinkKind) -> str:
    """It is `yes` on an anaphor whose pointer is empty."""
    return "related_object" if kind == "bridging" else f"{kind}_anaphor"


def our_name(attribute: str) -> str:
    return _RENAMED.get(attribute, attribute)


def their_name(attribute: str) -> str:
    name = re.sub(r"[^\w.-]", "_", _ORIGINAL.get(attribute, attribute), flags=re.ASCII)
    return name if name[:1].isalpha() and name not in ("id", "span") else f"x_{name}"


def level_name(name: str) -> str:
    """A level's name becomes part of file names."""
    return re.sub(r"[^\w-]", "_", name, flags=re.ASCII) or "level"
