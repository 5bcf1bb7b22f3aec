"""An annotation scheme: which mentions, attributes and relations exist, and what they mean."""

from typing import Literal

from msgspec import Struct, field

from antecede.document.annotation import LinkKind, MentionForm


class Attribute(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """A mention attribute. Without `values` it takes free text."""

    values: list[str] = []
    when: dict[str, list[str]] = {}
    """It applies only where one of these other attributes has one of the listed values."""
    shared_name: str | None = None
    """Its name in the vocabulary that schemes share, where that is not its own."""
    means: dict[str, str] = {}
    """Each value's path in the shared vocabulary, where that is not the value itself."""

    def barred_by(self, values: dict[str, str]) -> str | None:
        """The name of the attribute among these whose value rules this one out, if any does."""
        stated = self.when.keys() & values
        if any(values[name] in self.when[name] for name in stated):
            return None
        return min(stated, default=None)


class TypeRule(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """The semantic type to give an entity that meets all of the stated conditions."""

    label: str
    types: list[str] = []
    heads: list[str] = []
    """Lemmas in lower case, of which one must head a mention or be part of a name."""
    named: bool | None = None


class Conventions(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """How a resolver's output is reshaped for a scheme. Each default leaves it as it is."""

    learned: str | None = None
    """A convention of the training data. A model that learned it finds mentions and links by it."""
    predicatives: Literal["corefer", "separate", "non-referring"] = "corefer"
    appositions: Literal["corefer", "separate", "merged", "nested"] = "corefer"
    generics: bool = True
    indefinite_anaphors: bool = True
    compound_modifiers: Literal["all", "names", "none"] = "all"
    cataphora: Literal["all", "nominal", "none"] = "all"
    nested: Literal["all", "other-entities", "none"] = "all"
    clauses: Literal["whole", "head", "segment", "none"] = "whole"
    coordinations: Literal["all", "referred", "non-referring", "none"] = "all"
    shared_words: bool = False
    possessive_markers: bool = True
    date_parts: bool = True
    adverbs: bool = True
    types: list[str] | None = None
    retype: list[TypeRule] = []


class Scheme(Struct, forbid_unknown_fields=True, omit_defaults=True):
    name: str
    description: str = ""
    singletons: bool = True
    discontinuous: bool = True
    forms: tuple[MentionForm, ...] = ("nominal",)
    non_referring: list[str] = []
    second_readings: bool = True
    several_labels: bool = True
    """Whether one link may have several labels."""
    other_attributes: bool = False
    """Whether mentions may have attributes that are not listed."""
    other_labels: list[LinkKind] = []
    """The kinds of link that may have labels that are not listed."""
    conventions: Conventions = field(default_factory=Conventions)
    attributes: dict[str, Attribute] = {}
    relations: dict[LinkKind, dict[str, str]] = {}
    """The kinds of link, each with its labels and their paths in the shared vocabulary.

    `a/b` is the label `b` below `a`. An empty path stands for the label itself.
    """
