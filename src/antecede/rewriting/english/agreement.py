"""Make verbs agree with a singular name that replaces "they", "I", "you" or "we"."""

from antecede.rewriting.english.context import EnglishContext

_SINGULAR_FORMS = {"am": "is", "are": "is", "were": "was"}
_INVARIANT = "is", "has", "was", "will", "would", "had"
_SUBJUNCTIVE_VERBS = "ask", "demand", "insist", "propose", "recommend", "request", "require"


def conjugate_singular(context: EnglishContext, verb: str) -> str:
    """Return the third-person singular of a present-tense `verb`, or of "were"."""
    if verb in _INVARIANT:
        return verb
    return _SINGULAR_FORMS.get(verb) or context.inflection.conjugate(verb, "third")


def list_agreeing_verbs(context: EnglishContext, subject: int) -> list[int] | None:
    """Return the verbs that must change with `subject`; None if that cannot be determined."""
    predicate = context.parent(subject)
    if predicate is None or context.relation(subject) != "nsubj":
        return None
    if context.children(subject, "conj"):  # "they and Omar are" stays plural
        return []
    verb = context.find_finite_verb(predicate)
    if context.words[verb].upos not in ("VERB", "AUX"):
        return None
    governor = context.parent(predicate)
    is_complement = verb == predicate and context.relation(predicate) == "ccomp"
    if is_complement and governor is not None and context.get_lemma(governor) in _SUBJUNCTIVE_VERBS:
        return None
    verbs = [verb]
    for conjunct in context.children(predicate, "conj"):
        if context.children(conjunct, "nsubj", "expl"):
            continue
        # In "they can come and stay", the auxiliary has scope over both verbs.
        takes_infinitive = context.get_lemma(verb) == "do" or context.words[verb].xpos == "MD"
        if not (takes_infinitive and verb != predicate) or context.children(conjunct, "aux", "cop"):
            verbs.append(context.find_finite_verb(conjunct))
    is_past = context.has(verb, "Tense=Past") or context.words[verb].xpos == "MD"
    tags = ("VBP",) if is_past else ("VBP", "VB")
    return [
        index
        for index in verbs
        if context.get_form(index) in _SINGULAR_FORMS
        or (context.words[index].xpos in tags and context.get_form(index) != "be")
    ]
