"""Detect a text's language: the expected one, unless the evidence for another is strong."""

from collections.abc import Collection
from math import log

from antecede.languages import Language, language_codes, load_language
from antecede.languages.codes import language_code as language_code
from antecede.languages.codes import language_name as language_name
from antecede.languages.evidence import Evidence, extract_evidence
from antecede.languages.identifier import predict_ensemble, predict_fasttext

_KNOWN_PRIOR = 8  # the prior odds of a language with a pack, against one without
_EXPECTED_PRIOR = 4  # the further odds of an expected language other than English
_SMOOTHING = 0.01  # added to the expected language's probability, which bounds the log-odds
_TELLTALE_SHARE = 0.2
_FEW_WORDS = 3
_MAX_WEIGHT = 8
_UNCASED_NAME_WORDS = 4  # how many words of a text without capitalisation may be a name
_SHORT_TEXT_WORDS = 12
_THRESHOLD = 5  # for log-odds times word weight; one ordinary word cannot reach it


def detect_language(text: str, known: Collection[str], expected: str | None = None) -> str:
    """Return a language code, preferring `expected` (by default English) and then `known` ones."""
    return classify_evidence(extract_evidence(text), known, expected or "en")


def classify_evidence(evidence: Evidence, known: Collection[str], expected: str) -> str:
    def get_prior(code: str) -> float:
        prior = _KNOWN_PRIOR if code in known else 1
        return prior * _EXPECTED_PRIOR if code == expected != "en" else prior

    if not evidence.words:
        return expected if expected in known else "en"
    if is_plain_english(evidence) if expected == "en" else _favours_english(evidence, expected):
        return "en"
    if not evidence.is_cased:
        evidence = evidence._replace(common_words=_remove_likeliest_name(evidence.words, expected))
    if evidence.is_latin and _is_plausible(evidence, expected):
        return expected
    probabilities = predict_ensemble(evidence.words)
    ranking = sorted(probabilities, key=lambda code: -probabilities[code] * get_prior(code))
    if not evidence.is_latin:
        return next((code for code in ranking if not _is_written_in_latin(code)), "und")
    common_probabilities = predict_ensemble(evidence.common_words)
    if expected != "en" and common_probabilities.get("en", 0) > 0.5:
        candidate, probabilities = "en", common_probabilities  # whatever its names suggest
    elif (candidate := ranking[0]) == expected:
        return expected
    with_names, without_names = (
        log((view.get(candidate, 0) + 1e-9) / (view.get(expected, 0) + _SMOOTHING))
        for view in (probabilities, common_probabilities)
    )
    log_odds = min(with_names, 3 * without_names)  # names only reinforce the other words
    weight = max(_weigh_words(evidence, expected, candidate), 0)
    if weight and without_names > 0 and _starts_with_function_word(evidence, candidate):
        log_odds, weight = with_names, weight + 2
    if expected != "en":
        log_odds += log(get_prior(candidate) / get_prior(expected))
    return candidate if log_odds * weight >= _THRESHOLD else expected


def is_plain_english(evidence: Evidence) -> bool:
    """Whether the English pack's word list settles the language, which saves loading a model."""
    telltale_words = load_language("en").telltale_words
    matches = [word for word in map(str.lower, evidence.words) if word in telltale_words]
    return (
        len(set(matches)) > 1
        and len(matches) >= _TELLTALE_SHARE * len(evidence.words)
        and not telltale_words.isdisjoint(evidence.common_words)  # not only in a quoted title
    )


def _favours_english(evidence: Evidence, expected: str) -> bool:
    """Whether English words that `expected` does not share make up half of the common words."""
    english, pack = load_language("en"), get_language(expected)
    words = [word for word in evidence.common_words if word not in pack.function_words]
    match_count = sum(word in english.telltale_words for word in words)
    return match_count > 0 and 2 * match_count >= len(evidence.common_words)


def _remove_likeliest_name(words: list[str], expected: str) -> list[str]:
    """Remove the run of words without which the text looks most like `expected`."""
    if len(words) > _SHORT_TEXT_WORDS or (
        len(words) > _UNCASED_NAME_WORDS + 1
        and not any(_is_typical_word(word, expected) for word in words)
    ):
        return words
    starts = range(max(len(words) - _UNCASED_NAME_WORDS, 0) + 1)
    remainders = (words[:start] + words[start + _UNCASED_NAME_WORDS :] for start in starts)
    return max(remainders, key=lambda remainder: predict_fasttext(remainder).get(expected, 0))


def _is_typical_word(word: str, code: str) -> bool:
    if word in get_language(code).function_words | get_language(code).telltale_words:
        return True
    return len(word) > 4 and predict_fasttext([word]).get(code, 0) > 0.4


def _is_plausible(evidence: Evidence, expected: str) -> bool:
    """Whether the text may be in `expected`, as far as is known without the slower model."""
    if (weight := _weigh_words(evidence, expected)) <= 0:
        return True
    probabilities = predict_fasttext(evidence.common_words)
    probability = probabilities.pop(expected, 0)
    rival = max(probabilities.values(), default=0)
    if weight < _FEW_WORDS:
        if probability < 0.3 and expected != "de":  # German nouns look like names
            rival = max(rival, predict_fasttext(evidence.words).get("de", 0))
        return rival < 0.5
    has_telltale = not get_language(expected).telltale_words.isdisjoint(evidence.common_words)
    return probability > (rival if has_telltale else 0.8)


def _weigh_words(evidence: Evidence, expected: str, candidate: str | None = None) -> int:
    """Count the words that may speak against `expected`; the candidate's own count double."""
    pack, weight = get_language(expected), 0
    rival = get_language(candidate) if candidate else pack
    for word in evidence.common_words:
        if word in pack.telltale_words:
            weight -= 1
        elif word not in pack.function_words:
            weight += 2 if word in rival.telltale_words else 1
    return min(weight, _MAX_WEIGHT)


def _starts_with_function_word(evidence: Evidence, code: str) -> bool:
    """The first word has a capital whether or not it is a name, so the pack decides."""
    pack, word = get_language(code), evidence.words[0].lower()
    return evidence.is_cased and (word in pack.function_words or pack.pronoun_class(word) > 0)


def _is_written_in_latin(code: str) -> bool:
    return any(map(str.isascii, get_language(code).function_words))


def get_language(code: str) -> Language:
    """Return the pack for `code`, or an empty one if there is none."""
    return load_language(code) if code in language_codes() else Language(code, language_name(code))


def find_language(stated: str | None, text: str = "", hint: str | None = None) -> Language:
    """Return the pack of the `stated` language, or else of the one detected in `text`."""
    code = language_code(stated) if stated else detect_language(text, language_codes(), hint)
    return get_language(code)
