"""Recognise pronouns that no name can replace, and expand the contractions of the others."""

import re

from antecede.rewriting.english.context import EnglishContext

_ATTACHED = re.compile(r"[\w/\\@#$%=]|(?<!-)-(?!-)")
_ENCLOSED = {'""', "“”", "''", "‘’", "[]", "()", "<>"}


def is_fixed(context: EnglishContext, index: int) -> bool:
    """Whether the word at `index` is not really a pronoun, or its position requires one."""
    return _is_non_pronominal_use(context, index) or _requires_pronoun(context, index)


def _is_non_pronominal_use(context: EnglishContext, index: int) -> bool:
    """Whether the spelling shows code, a cited word, part of a longer word, or a name."""
    word, text = context.words[index], context.text
    if context.get_protected_span(index) or word.empty:
        return True
    before, after = text[max(word.start - 1, 0) : word.start], text[word.end : word.end + 2]
    if before + after[:1] in _ENCLOSED and after != "](":
        return True
    has_suffix = _is_attached(text, word.end) or re.match(r"['’]\w", after)
    if has_suffix and not expand_contraction(context, index):
        return True
    if word.start and _is_attached(text, word.start - 1):
        return True
    if word.form == "I" or context.is_all_caps(index):
        return False
    # "the IT desk", "King's It"
    return word.form.isupper() or (word.form.istitle() and not context.is_sentence_initial(index))


def _requires_pronoun(context: EnglishContext, index: int) -> bool:
    form, relation, wording = context.get_form(index), context.relation(index), context.wording
    if relation in ("expl", "reparandum") or _is_tag_question(context, index):
        return True
    for step in (-1, 1):
        neighbour = context.get_form(index + step)
        is_alternative = context.get_form(index + 2 * step) in wording.third_person
        if neighbour == form or (neighbour == "or" and is_alternative):  # "it it", "his or her"
            return True
    if context.children(index, "acl", "appos", "amod", "nummod"):
        return True
    if context.get_form(index + 1) in wording.floating and relation != "nsubj":  # "them all"
        return not context.is_possessive(index)
    if form == "its" and context.words[index].deprel != "nmod:poss":  # a misspelt "it's"
        return True
    return _is_idiom(context, index) or (form == "it" and _is_extraposed_subject(context, index))


def _is_attached(text: str, offset: int) -> bool:
    return text[offset : offset + 1] != "_" and bool(_ATTACHED.match(text, offset))


def _is_extraposed_subject(context: EnglishContext, index: int) -> bool:
    """Whether the real subject is a clause that follows."""
    parent = context.parent(index)
    is_subject = context.relation(index) == "nsubj"
    return parent is not None and is_subject and bool(context.children(parent, "csubj"))


def _is_idiom(context: EnglishContext, index: int) -> bool:
    if context.get_lemma(index - 1) == "do" and context.relation(index) == "nsubj":
        return False  # "Does it work?"
    after = context.get_lemma(index + 1), context.get_lemma(index + 2)
    for pattern_word in context.get_form(index), "*":
        for before in [], [context.get_lemma(index - 1)]:
            words = [*before, pattern_word, *after]
            if any(" ".join(words[:end]) in context.wording.idioms for end in (2, 3, 4)):
                return True
    return False


def _is_tag_question(context: EnglishContext, index: int) -> bool:
    """Whether it is the subject in ", isn't it?"."""
    verb = index - 1 - (context.get_lemma(index - 1) == "not")
    end = index + 1 + (context.get_lemma(index + 1) == "not")
    if (
        verb < 1
        or context.words[verb].upos not in ("AUX", "VERB")
        or context.get_form(verb - 1) != ","
    ):
        return False
    auxiliary = context.words[verb].upos == "AUX" or context.get_lemma(verb) in ("be", "do", "have")
    return auxiliary and not context.get_form(end)[:1].isalnum()


def expand_contraction(context: EnglishContext, index: int) -> str | None:
    """Return the full form of the verb that is attached to the pronoun at `index`, if any."""
    ending, words = context.get_form(index + 1), context.words
    if ending not in context.wording.contracted or words[index + 1].start != words[index].end:
        return None
    return expand_auxiliary(context, index + 1)


def expand_auxiliary(context: EnglishContext, index: int) -> str:
    """Spell out a contracted auxiliary."""
    ending = context.get_form(index)
    after = index + 1
    while (
        after < len(context.words) - 1
        and context.words[after].upos in ("ADV", "PART")
        and context.get_form(after) != "better"
    ):
        after += 1
    perfect = (
        context.get_form(after) in ("been", "got", "had") or context.get_lemma(index) == "have"
    )
    if after < len(context.words):
        participle = context.words[after].xpos in ("VBN", "VBD")
        perfect |= participle and (
            ending == "'d"
            or (bool(context.children(after, "obj")) and context.words[index].deprel == "aux")
        )
        perfect |= ending == "'d" and context.get_form(after) == "better"
    forms = context.wording.contracted | (context.wording.contracted_perfect if perfect else {})
    return forms.get(ending, ending)
