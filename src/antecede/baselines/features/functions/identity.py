"""Features of a mention and an earlier mention, for the identity task."""

from antecede.baselines.features.context import Phrase
from antecede.baselines.features.functions.shared import get_bucket


def _compare_values(first: object, second: object) -> str:
    return "unknown" if first is None or second is None else "yes" if first == second else "no"


def _has_determiner(anaphor: Phrase, feature: str) -> bool:
    return any(anaphor.text.tree.has(i, feature) for i in anaphor.children("det"))


# Soon, Ng and Lim (2001)


def sentence_distance(anaphor: Phrase, candidate: Phrase) -> float:
    return min(anaphor.sentence - candidate.sentence, 10)


def antecedent_pronoun(anaphor: Phrase, candidate: Phrase) -> bool:
    return candidate.kind == "pronoun"


def anaphor_pronoun(anaphor: Phrase) -> bool:
    return anaphor.kind == "pronoun"


def definite(anaphor: Phrase) -> bool:
    return _has_determiner(anaphor, "Definite=Def") or anaphor.text.tree.has(
        anaphor.head, "Definite=Def"
    )


def demonstrative(anaphor: Phrase) -> bool:
    return _has_determiner(anaphor, "PronType=Dem")


def string_match(anaphor: Phrase, candidate: Phrase) -> bool:
    return anaphor.string == candidate.string


def alias(anaphor: Phrase, candidate: Phrase) -> bool:
    """Whether one name is a prefix, a suffix or the acronym of the other."""
    if not (anaphor.name and candidate.name):
        return False
    short, long = sorted((anaphor.name, candidate.name), key=len)
    initials = "".join(word[:1] for word in long)
    return short in (long[: len(short)], long[-len(short) :], [initials])


def gender(anaphor: Phrase, candidate: Phrase) -> str:
    return _compare_values(anaphor.agreement.get("gender"), candidate.agreement.get("gender"))


def number(anaphor: Phrase, candidate: Phrase) -> str:
    return _compare_values(anaphor.agreement.get("number"), candidate.agreement.get("number"))


def semantic_class(anaphor: Phrase, candidate: Phrase) -> str:
    return _compare_values(anaphor.semantic_class, candidate.semantic_class)


def both_names(anaphor: Phrase, candidate: Phrase) -> bool:
    return anaphor.kind == candidate.kind == "name"


def apposition(anaphor: Phrase, candidate: Phrase) -> bool:
    return anaphor.parent == candidate.head and anaphor.relation == "appos"


# Soraluze et al. (2016)


def lemma_match(anaphor: Phrase, candidate: Phrase) -> bool:
    return anaphor.lemma_string == candidate.lemma_string


def head_match(anaphor: Phrase, candidate: Phrase) -> bool:
    return anaphor.lemma == candidate.lemma


def string_kernel(anaphor: Phrase, candidate: Phrase) -> float:
    """The cosine of their sets of character trigrams."""
    shared = len(anaphor.trigrams & candidate.trigrams)
    return shared and float(shared / (len(anaphor.trigrams) * len(candidate.trigrams)) ** 0.5)


def mention_distance(anaphor: Phrase, candidate: Phrase) -> str:
    return get_bucket(anaphor.index - candidate.index)


def head_tag_match(anaphor: Phrase, candidate: Phrase) -> bool:
    return anaphor.word.upos == candidate.word.upos


# Rodríguez (2010). The `gold_` features read the key, so they work only in an experiment.


def antecedent_subject(anaphor: Phrase, candidate: Phrase) -> bool:
    return candidate.relation == "nsubj"


def function_match(anaphor: Phrase, candidate: Phrase) -> bool:
    return anaphor.relation == candidate.relation


def _get_gold_attribute(anaphor: Phrase, name: str, arrau_name: str = "") -> str | None:
    mention = anaphor.text.gold_by_head.get(anaphor.head)
    value = mention and (mention.attributes.get(name) or mention.attributes.get(arrau_name))
    return None if not value or value.startswith(("undersp", "unknown", "unmarked")) else value


def gold_gender(anaphor: Phrase, candidate: Phrase) -> str:
    return _compare_values(
        _get_gold_attribute(anaphor, "gender"), _get_gold_attribute(candidate, "gender")
    )


def gold_number(anaphor: Phrase, candidate: Phrase) -> str:
    return _compare_values(
        _get_gold_attribute(anaphor, "number"), _get_gold_attribute(candidate, "number")
    )


def gold_type(anaphor: Phrase, candidate: Phrase) -> str:
    return _compare_values(
        _get_gold_attribute(anaphor, "type", "category"),
        _get_gold_attribute(candidate, "type", "category"),
    )


def gold_subject(anaphor: Phrase, candidate: Phrase) -> bool:
    return _get_gold_attribute(candidate, "function", "gram_fnc") == "subj"


def gold_function(anaphor: Phrase, candidate: Phrase) -> str:
    return _compare_values(
        _get_gold_attribute(anaphor, "function", "gram_fnc"),
        _get_gold_attribute(candidate, "function", "gram_fnc"),
    )


# Others


def anaphor_kind(anaphor: Phrase) -> str:
    return anaphor.kind


def anaphor_words(anaphor: Phrase) -> list[str]:
    first, size = anaphor.text.forms[anaphor.words[0]], get_bucket(len(anaphor.words))
    return [
        f"first:{first}",
        f"head:{anaphor.lemma}",
        f"size:{size}",
        f"relation:{anaphor.word.deprel}",
    ]


def kinds(anaphor: Phrase, candidate: Phrase) -> str:
    """Both mention types, with the lemma in place of the type for a pronoun."""
    return " ".join(p.lemma if p.kind == "pronoun" else p.kind for p in (anaphor, candidate))


def person(anaphor: Phrase, candidate: Phrase) -> str:
    """The grammatical persons, and whether the speaker is the same."""
    sentences = anaphor.text.document.sentences
    same = sentences[anaphor.sentence].speaker == sentences[candidate.sentence].speaker
    persons = " ".join(str(p.agreement.get("person")) for p in (anaphor, candidate))
    return f"{persons} {'same' if same else 'other'}"


def syntax(anaphor: Phrase, candidate: Phrase) -> str | None:
    if anaphor.sentence != candidate.sentence:
        return None
    if anaphor.head in candidate.words or candidate.head in anaphor.words:
        return "nested"
    if candidate.parent == anaphor.head or anaphor.parent == candidate.parent:
        return f"{'child' if candidate.parent == anaphor.head else 'sister'}:{candidate.relation}"
    return f"parent:{anaphor.relation}" if anaphor.parent == candidate.head else "same sentence"
