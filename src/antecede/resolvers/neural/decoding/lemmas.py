"""Lemma rules: a case conversion, a suffix to remove and a suffix to append."""

from collections.abc import Callable

_CASE_CONVERSIONS: dict[str, Callable[[str], str]] = {
    "lower": str.lower,
    "title": str.capitalize,
    "keep": str,
    "upper": str.upper,
}


def _count_common_prefix(a: str, b: str) -> int:
    differences = (index for index, (x, y) in enumerate(zip(a, b, strict=False)) if x != y)
    return next(differences, min(len(a), len(b)))


def derive_lemma_rule(form: str, lemma: str) -> str:
    prefix_lengths = {
        case: _count_common_prefix(convert(form), lemma)
        for case, convert in _CASE_CONVERSIONS.items()
    }
    case, length = max(prefix_lengths.items(), key=lambda item: item[1])
    return f"{case}\t{_CASE_CONVERSIONS[case](form)[length:].lower()}\t{lemma[length:]}"


def apply_lemma_rule(form: str, rule: str) -> str | None:
    """Return the lemma, or None if `form` does not end with the suffix that `rule` removes."""
    case, old_suffix, new_suffix = rule.split("\t")
    form = _CASE_CONVERSIONS[case](form)
    if not form.lower().endswith(old_suffix):
        return None
    return form[: len(form) - len(old_suffix)] + new_suffix or None
