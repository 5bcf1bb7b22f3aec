"""Name the speaker and the addressee that "I" and "you" stand for in a dialogue."""

import re
from itertools import groupby

from antecede.document import Mention, Sentence
from antecede.resolvers.turns import guess_addressees
from antecede.rewriting.english.context import EnglishContext
from antecede.rewriting.english.name import Name

# Conventional expressions, in which the pronoun is not really about a participant. The pattern is
# matched against lower-case words joined by spaces; `¦` marks punctuation or a sentence's edge.
_FORMULAS = (
    "(thank|bless) you", "let me", "my (god|goodness|gosh)", "for your information",
    "you ('re|are) (very |most )?welcome(?! to)",
    "(nice|good|great|pleased|glad) to (meet|see) you",
    "yours (sincerely|truly|faithfully)", "sincerely yours", "¦ (see|talk to|catch) you",
    "you (guys|all|two|both|people|folks)", "(all|both|any|some|each|one|two) of you",
    "i mean(?= (i|you|we|it|they|the|that|like|uh|um) )",
)  # fmt: skip
# These are formulas only when they stand alone: "I see", but not "I see the error".
_STANDALONE_FORMULAS = (
    "i (see|mean|know|guess|think|suppose|understand)", "you (know|see|bet)", "mind you",
    "(me|you) (too|neither)", "my (pleasure|bad|apologies)", "(excuse|pardon|believe|trust) me",
    "i ('m|am) (so |very )?(sorry|afraid)", "if (i may|you like|you will)", "same to you",
    "(here|there) (you|we) (go|are)", "i beg your pardon", "how do you do",
    "how are you( doing)?( today)?",
)  # fmt: skip
_FILLERS = "((oh|ah|ok|okay|well|yeah|yes|and|but|so|um|uh) )*"
_FORMULA = re.compile(
    rf"(?<!\S)({'|'.join(_FORMULAS)}|(?<=¦ ){_FILLERS}({'|'.join(_STANDALONE_FORMULAS)})(?= ¦))\b"
)
_GENERIC_WINDOW = 20  # words before the pronoun
_FORMULA_WINDOW = 6  # words on each side


class Participants:
    def __init__(self, context: EnglishContext) -> None:
        self._context = context
        sentences = context.document.sentences
        addressees = guess_addressees(sentences)
        # Among three or more, the previous speaker is too often not the one addressed.
        if len({sentence.speaker for sentence in sentences} - {None}) > 2:
            addressees = [sentence.addressee for sentence in sentences]
        self._with_vocative: set[int] = set()
        self._addressees: dict[int, str | None] = {}  # by the sentence's first word
        pairs = zip(sentences, addressees, strict=True)
        for _, turn in groupby(pairs, key=lambda pair: pair[0].speaker):
            vocative = None
            for sentence, addressee in turn:
                vocative = self._find_vocative(sentence) or vocative
                if vocative:
                    self._with_vocative.add(sentence.start)
                # A vocative that matches the addressee's label gives way to it: one form each.
                is_other = vocative and not set(vocative.split()) <= set((addressee or "").split())
                self._addressees[sentence.start] = vocative if is_other else addressee

    def find_name(self, index: int) -> Name | None:
        """Return the participant that a form of "I" or "you" at `index` stands for, if known."""
        context, form = self._context, self._context.get_form(index)
        speaker, quotation = context.get_voice(index)
        if not speaker or quotation is not None:
            return None
        if form in ("you", "your", "yours"):
            person = self._addressees[context.get_sentence(index).start]
        else:
            person = speaker if form in ("i", "me", "my", "mine") else None
        return Name(person, False, 1.0, (), is_proper=True) if person else None

    def may_be_generic(self, pronoun: Mention) -> bool:
        """Whether "you" may mean anyone, as in "you can use optics" or "when you inject it"."""
        context, sentence = self._context, self._context.get_sentence(pronoun.head)
        if pronoun.attributes.get("generic") == "generic-yes":
            return True
        if context.get_form(sentence.end - 1) == "?" or sentence.start in self._with_vocative:
            return False
        for index in range(max(sentence.start, pronoun.head - _GENERIC_WINDOW), pronoun.head + 1):
            verb = context.find_verb(index) if context.get_form(index) == "you" else None
            if verb is None or context.has(verb, "Tense=Past"):
                continue
            is_subordinate = context.relation(context.parent(index) or 0) in ("advcl", "acl")
            if is_subordinate or context.get_form(verb) in ("can", "ca", "could", "might", "must"):
                return True
        return False

    def is_formula(self, index: int) -> bool:
        """Whether the pronoun at `index` is part of an expression such as "thank you"."""
        context, sentence = self._context, self._context.get_sentence(index)

        def render(start: int, end: int) -> str:
            return " ".join(
                context.get_form(i)
                if sentence.start <= i < sentence.end and context.words[i].upos != "PUNCT"
                else "¦"
                for i in range(start, end)
            )

        before = render(index - _FORMULA_WINDOW, index) + " "
        window = before + render(index, index + _FORMULA_WINDOW + 1)
        return any(m.start() <= len(before) < m.end() for m in _FORMULA.finditer(window))

    def _find_vocative(self, sentence: Sentence) -> str | None:
        context = self._context
        for index in range(sentence.start, sentence.end):
            if not context.is_proper(index) or context.get_voice(index)[1] is not None:
                continue
            words = context.trimmed(context.subtree(index, context.children(index, "discourse")))
            # The parser misses some vocatives: "Thanks Bob", "Bob, can you ...".
            is_greeted = context.get_form(words[0] - 1) in ("hi", "hello", "hey", "dear", "thanks")
            is_set_off = (
                context.get_form(words[-1] + 1) == ","
                and context.is_sentence_initial(words[0])
                and context.relation(index) not in ("obl", "flat", "compound", "conj", "nmod")
                and "you" in (context.get_form(words[-1] + 2), context.get_form(words[-1] + 3))
            )
            if context.relation(index) == "vocative" or is_greeted or is_set_off:
                name = context.render_words(words)
                if name != sentence.speaker and all(context.words[i].form.istitle() for i in words):
                    return name
        return None
