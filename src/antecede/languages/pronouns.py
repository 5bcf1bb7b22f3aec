"""The classes of pronouns that all languages share, and the features of their forms."""

_FEATURES_OF_CLASS = {
    "i": "per1 sing",
    "you": "per2",
    "we": "per1 plur",
    "he": "per3 masc sing",
    "she": "per3 fem sing",
    "it": "per3 sing",
    "they": "per3 plur",
    "this": "per3 sing",
    "these": "per3 plur",
    "there": "",
    "reflexive": "",
    "relative": "",
}
PRONOUNS = tuple(_FEATURES_OF_CLASS)
"""The classes, numbered from 1 in every language. Models depend on the order."""

_ATTRIBUTE = {
    "per1": "person", "per2": "person", "per3": "person",
    "masc": "gender", "fem": "gender", "neut": "gender",
    "sing": "number", "plur": "number",
}  # fmt: skip

Forms = dict[str, frozenset[str]]


def check(classes: Forms, stated: Forms) -> None:
    if unknown := sorted(classes.keys() - PRONOUNS):
        raise ValueError(f"pronouns: {unknown[0]!r} is none of {', '.join(PRONOUNS)}")
    if unknown := sorted({value for key in stated for value in key.split()} - _ATTRIBUTE.keys()):
        raise ValueError(f"pronoun_features: {unknown[0]!r} is none of {', '.join(_ATTRIBUTE)}")


def numbers(classes: Forms) -> dict[str, int]:
    """A form that is listed in two classes gets the earlier one."""
    numbered = reversed(list(enumerate(PRONOUNS, 1)))
    return {form: number for number, name in numbered for form in classes[name]}


def features(classes: Forms, stated: Forms) -> dict[str, dict[str, str]]:
    values = {form: _FEATURES_OF_CLASS[PRONOUNS[n - 1]] for form, n in numbers(classes).items()}
    values |= {form: key for key, forms in stated.items() for form in forms}
    return {form: {_ATTRIBUTE[v]: v for v in own.split()} for form, own in values.items()}
