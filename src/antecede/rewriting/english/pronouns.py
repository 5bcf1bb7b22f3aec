"""Replace a personal pronoun with a name, and make the words around it fit."""

import re

from antecede.document import Mention
from antecede.rewriting.english.agreement import conjugate_singular, list_agreeing_verbs
from antecede.rewriting.english.context import EnglishContext
from antecede.rewriting.english.fixed_pronouns import expand_contraction, is_fixed
from antecede.rewriting.english.name import Name
from antecede.rewriting.english.referents import Referents
from antecede.rewriting.result import Edit, EditKind

_NATIONALITY = re.compile(r"[Tt]he [A-Z]\w+(?:[sc]h|ese|ss)")
_GENDERED = "he", "him", "his", "she", "her", "hers"
_INANIMATE_TYPES = "object", "substance", "abstract", "event", "time"
_PLURAL = "they", "them", "their", "theirs", "we", "us", "our", "ours"


def find_pronoun_name(referents: Referents, mention: Mention) -> Name | None:
    """Return the name that can replace the pronoun `mention`, if there is one."""
    context, index, participants = referents.context, mention.head, referents.participants
    form = context.get_form(index)
    is_third_person = form in context.wording.third_person
    if not (is_third_person or (participants and form in context.wording.participants)):
        return None
    if mention.non_referring or "use" in mention.attributes or is_fixed(context, index):
        return None
    if mention in referents.discourse_deictics:
        return None
    if participants and not is_third_person:
        if participants.is_formula(index) or _binds_reflexive(context, index):
            return None
        if form.startswith("you") and participants.may_be_generic(mention):
            return None
        if form not in _PLURAL and context.get_sentence(index).speaker:
            return participants.find_name(index)
    name = referents.find_name(mention, index)
    if name is None or not (is_third_person or name.is_proper):
        return None
    if not _agrees(context, index, name) or not _fits_syntax(context, index, name):
        return None
    if _has_competitor(referents, mention, name):
        return None
    if name.is_bare and _is_partitive(context, index):
        return name._replace(text=f"the {name.text}")
    return name


def decline_name(context: EnglishContext, index: int, name: Name) -> str:
    """Return `name` in the case of the pronoun at `index`."""
    if context.is_possessive(index):
        return context.make_possessive(name.text, name.is_plural)
    if name.text.endswith(".") and context.get_form(index + 1) == ".":  # "Acme Inc.."
        return name.text[:-1]
    return name.text


def build_pronoun_edits(context: EnglishContext, mention: Mention, name: Name) -> list[Edit]:
    """Return the pronoun's edit and those of its verbs; none unless all can be made."""
    index = last = mention.head
    form, text = context.get_form(index), decline_name(context, index, name)
    changes_agreement = not name.is_plural and form in ("they", "i", "you", "we")
    is_object = form == "you" and context.relation(index) in ("obj", "iobj", "obl", "nmod")
    verbs = list_agreeing_verbs(context, index) if changes_agreement and not is_object else []
    if verbs is None:
        return []
    if verb := expand_contraction(context, index):
        if form == "it" and context.words[index + 1].xpos == "POS":  # a misspelt "its"
            text = context.make_possessive(name.text, name.is_plural)
        else:
            text += " " + (conjugate_singular(context, verb) if changes_agreement else verb)
        last += 1
    kind: EditKind = "split" if name.sources[1:] else "pronoun"
    provenance = name.confidence, mention, name.sources
    edits = [context.build_edit(index, last, text, kind, *provenance)]
    for verb_index in verbs:
        if verb_index == last:
            continue
        if not (verb := context.get_form(verb_index)).isalpha() or verb == "ai":  # "ain't"
            return []
        singular = conjugate_singular(context, verb)
        edits.append(context.build_edit(verb_index, verb_index, singular, "agreement", *provenance))
    return edits if all(context.is_editable(edit.start, edit.end) for edit in edits) else []


def _is_partitive(context: EnglishContext, index: int) -> bool:
    return (
        context.get_form(index - 1) == "of"
        and context.words[index].deprel == "nmod"
        and context.words[index - 2].upos != "NOUN"
    )


def _agrees(context: EnglishContext, index: int, name: Name) -> bool:
    """Whether the pronoun's number and animacy allow the name."""
    form, source = context.get_form(index), name.sources[0]
    if name.is_plural and form not in (*_PLURAL, "you", "your", "yours"):
        verb = context.find_verb(source.head)  # "the United States is"
        has_plural_verb = verb is not None and context.words[verb].xpos == "VBP"
        return name.is_proper and not name.is_coordination and not has_plural_verb
    if source.attributes.get("type") in _INANIMATE_TYPES and not name.is_proper:
        return form not in _GENDERED and (name.is_plural or form not in _PLURAL)
    return True


def _fits_syntax(context: EnglishContext, index: int, name: Name) -> bool:
    head = name.sources[0].head
    form, parent = context.get_form(index), context.parent(index)
    if _is_partitive(context, index) and (name.is_coordination or not name.is_plural):
        return form == "it"  # "all of it", but not "both of Ana and Omar"
    if head in context.children(index, "nsubj"):  # "the hat is hers"
        return False
    if parent is None:
        return True
    if context.is_possessive(index):
        if form == "their" and _NATIONALITY.fullmatch(name.text):  # not "the French's"
            return False
        if name.has_postmodifier or context.get_form(index + 1) in ("own", "respective"):
            return False
        return not (context.is_predicate(parent) and head in context.children(parent, "nsubj"))
    if context.relation(index) != "nsubj":
        return True
    if context.parent(head) == parent and context.relation(head) != "conj":
        return False  # "the buttons, they light up"
    if not name.is_plural and form in _PLURAL:
        following = map(context.get_form, context.children(parent, "advmod"))
        is_collective = context.is_predicate(parent) and context.is_plural(parent)
        if is_collective or not context.wording.floating.isdisjoint(following):
            return False  # "they are friends", "they both left"
        if context.get_form(index + 1) in context.wording.floating:
            return False
    if not context.is_predicate(parent):
        return True
    if context.is_proper(parent) and name.is_proper:  # "He was born Omar Khan", "It was Ana"
        return False
    # "It is a dog" would become "The dog is a dog".
    is_repeated = context.get_form(parent) == context.get_form(head)
    return not is_repeated or bool(context.children(parent, "amod", "nmod", "acl", "compound"))


def _has_competitor(referents: Referents, mention: Mention, name: Name) -> bool:
    context, competitors = referents.context, referents.competitors
    if mention.confidence is None:  # manual annotation
        return False
    is_singular_they = not name.is_plural and context.get_form(mention.head).startswith("the")
    if is_singular_they and competitors.has_group(mention):
        return True
    return context.is_possessive(mention.head) and competitors.has_first_conjunct(
        mention, name.sources[0]
    )


def _binds_reflexive(context: EnglishContext, subject: int) -> bool:
    parent = context.parent(subject)
    return (
        parent is not None
        and context.relation(subject) == "nsubj"
        and any(context.has(i, "Reflex=Yes") for i in context.subtree(parent))
    )
