"""Expand verb phrase ellipsis by copying the antecedent after the stranded auxiliary."""

from collections.abc import Mapping
from itertools import takewhile

from antecede.document import Link, tree_head
from antecede.languages.inflection import VerbForm
from antecede.rewriting.antecedent_paths import get_link_confidence
from antecede.rewriting.english.context import EnglishContext
from antecede.rewriting.english.fixed_pronouns import expand_auxiliary
from antecede.rewriting.english.link_evidence import is_supported_ellipsis_link
from antecede.rewriting.english.referents import Referents
from antecede.rewriting.result import Edit

_FORMS_OF_DO: dict[str, VerbForm] = {
    "do": "base", "does": "third", "did": "past", "done": "participle", "doing": "gerund",
}  # fmt: skip
_TAGS: dict[str | None, VerbForm] = {
    "VB": "base", "VBP": "base", "VBZ": "third", "VBD": "past", "VBN": "participle",
    "VBG": "gerund",
}  # fmt: skip
_OUTSIDE = "nsubj", "csubj", "expl", "aux", "cop", "mark", "cc", "parataxis", "discourse"
_NEGATIVE = "neither", "nor"
_NOMINAL = "NOUN", "PROPN", "PRON", "DET", "ADJ", "NUM"
_MAX_WORDS = 20


def build_ellipsis_edit(
    referents: Referents, link: Link, changed: Mapping[int, str]
) -> Edit | None:
    """`changed` maps word indices to the replacements of other edits, which the copy adopts."""
    context, confidence = referents.context, get_link_confidence(link)
    if (
        confidence < referents.config.threshold
        or len(link.antecedents) != 1
        or link.anaphor.alternative
    ):
        return None
    if not is_supported_ellipsis_link(context, link):
        return None
    target, source = link.anaphor.head, link.antecedents[0]
    if context.words[target].xpos != "MD" and context.get_lemma(target) not in (
        "be",
        "do",
        "have",
        "to",
    ):
        return None
    last = target + (context.get_lemma(target + 1) == "not")
    opener, after = context.get_form(target - 1), _find_inverted_subject(context, target)
    words = _extract_verb_phrase(context, link)
    if not words or not (after or _accepts_verb_phrase(context, target, last, source.head)):
        return None
    supported = last > target or (bool(after) and opener in _NEGATIVE)
    affirmed = not supported and context.get_form(target - 1) not in ("not", "never")
    if affirmed and not context.wording.polar.isdisjoint(map(context.get_form, words)):
        return None
    subject = tree_head(context.words, after) if after else _find_subject(context, target)
    if not _keeps_reference(referents, words, source.head, target, subject):
        return None
    form = None if supported else _FORMS_OF_DO.get(context.get_form(target))
    if (new := _inflect_verb_phrase(context, words, source.head, target, form, changed)) is None:
        return None
    first = last
    if after and opener in _NEGATIVE:  # "neither did Omar leave"
        first = last = after[-1]
        new = f"{changed.get(last, context.words[last].form)} {new}"
    elif after:  # "so did Omar"
        first, last = target - 1, after[-1]
        parts = (
            "and" * (opener == "as"),
            context.render_words(after, changed),
            "" if form else context.get_form(target),
        )
        new = " ".join(filter(None, [*parts, new, "too"]))
    elif not form:
        new = f"{context.words[last].form} {new}"
    elif context.get_form(target + 1) == "so" and context.words[target + 1].upos == "ADV":
        last += 1
    return context.build_edit(first, last, new, "ellipsis", confidence, link.anaphor, (source,))


def _find_inverted_subject(context: EnglishContext, target: int) -> list[int]:
    """Return the subject of "so did Omar" by word order, since the parser often misses it."""
    if context.get_form(target - 1) not in ("so", "as", *_NEGATIVE):
        return []
    end = min(context.get_sentence(target).end, target + _MAX_WORDS)
    words = list(takewhile(lambda i: context.words[i].upos != "PUNCT", range(target + 1, end)))
    nominal = all(
        context.words[i].upos in _NOMINAL or context.get_form(i) in ("'s", "of") for i in words
    )
    is_whole = context.get_form(target + len(words) + 1) != "-"  # not "ethno" of "ethno-biology"
    return words if nominal and is_whole and len(words) < _MAX_WORDS - 1 else []


def _accepts_verb_phrase(context: EnglishContext, target: int, last: int, verb: int) -> bool:
    """Whether the whole phrase can follow the auxiliary: not in a question, or after "than"."""
    parent = context.parent(target)
    clause = parent if parent is not None and context.relation(target) in ("aux", "cop") else target
    subjects = context.children(clause, "nsubj", "expl")
    if any(i > target for i in subjects) or context.children(clause, "obj", "xcomp", "ccomp"):
        return False
    if last + 1 < context.get_sentence(last).end and context.words[last + 1].upos in (
        "PRON",
        "PROPN",
        "DET",
    ):
        return False
    if {"than", "like", "as"} & {
        context.get_form(i) for i in context.children(clause, "mark", "case")
    }:
        return False
    if context.children(clause, "obl") and context.children(verb, "obl"):
        return False
    relative = context.words[clause].deprel in ("acl:relcl", "advcl:relcl")
    return not relative or any(context.get_form(i) in ("who", "that", "which") for i in subjects)


def _extract_verb_phrase(context: EnglishContext, link: Link) -> list[int]:
    """Return the antecedent without its subject, its auxiliaries and its connectives."""
    source, target = link.antecedents[0], link.anaphor.head
    verb = source.head
    outer = context.children(verb, *_OUTSIDE)
    outer += [i for i in context.children(verb, "conj") if context.children(i, "nsubj")]
    outer += [
        i
        for i in context.children(verb, "advmod", "advcl", "conj")
        if context.get_form(i) in context.wording.additive | {"not", "n't", "never"}
        or target in context.subtree(i)
    ]
    dropped = {j for i in outer for j in context.subtree(i)}
    start = (
        verb
        if context.words[verb].upos == "VERB"
        else max(context.children(verb, "cop"), default=0)
    )
    words = [i for i in source.words if i >= min(start, verb) and i not in dropped]
    words = list(context.trimmed(words))
    whole = words and words[-1] - words[0] < min(len(words), _MAX_WORDS)
    if not whole or verb not in words or target in words or any(map(context.is_in_markup, words)):
        return []
    return words


def _find_subject(context: EnglishContext, verb: int) -> int | None:
    for _ in range(_MAX_WORDS):
        if subjects := context.children(verb, "nsubj"):
            return subjects[0]
        if (parent := context.parent(verb)) is None:
            break
        verb = parent
    return None


def _keeps_reference(
    referents: Referents, words: list[int], verb: int, target: int, subject: int | None
) -> bool:
    """In "Ana sold her bike, and Omar did too", nothing says whose bike Omar sold."""
    context = referents.context
    subjects = _find_subject(context, verb), subject
    old, new = (None if i is None else referents.get_entity(i) for i in subjects)
    for index in filter(context.is_personal, words):
        entity = referents.get_entity(index)
        if not context.has(index, "Person=3") and context.get_voice(index) != context.get_voice(
            target
        ):
            return False
        if old is not None and old == new:
            continue
        unknown = (
            entity is None and context.get_form(index) != "it" and context.has(index, "Person=3")
        )
        if (
            context.has(index, "Reflex=Yes")
            or unknown
            or (entity is not None and entity in (old, new))
        ):
            return False
    return True


def _inflect_verb_phrase(
    context: EnglishContext,
    words: list[int],
    verb: int,
    target: int,
    form: VerbForm | None,
    changed: Mapping[int, str],
) -> str | None:
    """Return the phrase as the auxiliary governs it, or in `form` if it replaces "do"."""
    auxiliary = expand_auxiliary(context, target)
    auxiliary = {"is": "be", "has": "have", "had": "have"}.get(auxiliary, context.get_lemma(target))
    tag = _TAGS.get(context.words[verb].xpos)
    copular = context.words[verb].upos not in ("VERB", "AUX")
    passive = tag == "participle" and bool(context.children(verb, "aux:pass", "nsubj:pass"))
    replacements = {i: changed[i] for i in words if i in changed}
    if auxiliary == "be":
        return (
            context.render_words(words, replacements)
            if copular or passive or tag == "gerund"
            else None
        )
    if copular or passive:
        if auxiliary == "do":
            return None
        return (
            f"{'been' if auxiliary == 'have' else 'be'} {context.render_words(words, replacements)}"
        )
    if auxiliary == "have" and context.get_lemma(verb) == "have" and tag != "participle":
        return (
            context.render_words(words[1:], replacements) or None
        )  # "Ana has a bike, and Omar has too"
    form = form or ("participle" if auxiliary == "have" else "base")
    for index in [verb, *context.children(verb, "conj")]:
        written = _TAGS.get(context.words[index].xpos)
        if written and written != form and index in words:
            base = context.inflection.infinitive(
                context.get_form(index), written, context.get_lemma(index)
            )
            if base is None:
                return None
            replacements[index] = context.inflection.conjugate(base, form)
    return context.render_words(words, replacements)
