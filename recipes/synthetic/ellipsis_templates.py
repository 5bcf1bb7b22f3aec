"""Model-written templates for clauses that leave out a verb phrase."""

from typing import NamedTuple

# X is another subject and P a pronoun for the clause's own. A repeats its auxiliary, in agreement
# with that subject, and N negates it. * marks the anaphor, which is the last auxiliary.
# A template that starts with a full stop or a question mark opens a new sentence.
TEMPLATES = {
    "affirmed": """, and X *A too .|, as *A X .|, and so *A X .|, but X *N .|, just as X *A .
        |, like X *A .|, even though X *N .|, although X probably *N .|, while X *N .
        |, and I think X *A as well .|, but nobody knows whether X *A .
        |, *N P ?|, or at least X *A .
        |. So *A X .|. X *A too .|. X *N .|. X *N , though .|. *A X ?|. Why *N X ?
        |. P really *A .
        |. I wonder if X *A .|. Some say that X *N .|. Of course P *A .|. No , P *N .
        |. It is hard to say why P *A .|. As far as we know , X *N .
        |. *A P really ? Yes , P *A .""",
    "negated": """, and neither *A X .|, nor *A X .|, but X *A .|, and X *N either .|, *A P ?
        |, although X certainly *A .|. Neither *A X .|. X *A , however .|. X *N either .
        |. Yes , P *A .|. I was told that X *A .|. Why *N P ?|. If P *A , nobody has noticed .""",
    "action": """, and X wanted *to as well .|, but X refused *to .|, because P had *to .
        |, and X *will too .|, but X never *would .|, as X could *have .|more often than X *A .
        |the way X *A .|before X *could .|, and X *HAS too .|, though X *HAS n't yet .
        |. X tried *to , but failed .|. X *could n't .|. Maybe X *should too .|. P *A so twice .
        |. In *doing so , P took a risk .|. X *A so as well .|. X chose not *to .
        |. Nobody asked X to *do so .|. X *might , if there is time .|. P A not have *to .""",
    "quality": """, and X will *be too .|, or at least P used to *be .|, as X HAS *been for years .
        |. X never HAS *been .|. X should *be too .|. P may not *be for long .""",
    "graded": """than X *A .|than X ever *A .|than X used to *be .|than P should *be .""",
    "wish": """, but P *ca n't .|, and P probably *will .|, but P never *did .|if P *can .
        |, and in the end P *did .|. P *HAS n't yet .|. X already *HAS .|. P may not be able *to .
        |. If P *DOES , things will change .|. To *do so takes time .|. P finally *did so .
        |, though P DOES n't have *to .|. Whether P *will is not clear .""",
    "order": """if you *can .|if you want *to .|if you *have n't already .|when you need *to .
        |, or ask someone else *to .|. If you *do n't , you may regret it .|. I always *do .
        |. *Doing so saves time .|. You will be glad you *did .|. I know I *would .""",
    "question": """? Yes , P *A .|? No , P *N .|? I think P *A .|? I know X *A .|? P probably *N .
        |? Well , X *N .|? If P *A , let me know .|? Of course P *A .|? I hope P *A .""",
}
BETWEEN = [
    *("That is no secret .", "Nobody knows why .", "It sounds odd , I know .", "Okay ."),
    *("Think about it .", "That makes sense .", "Yeah , right .", "Here 's the thing ."),
]
# First person singular, third person singular, and the rest.
FORMS = {
    ("do", False): ("do", "does", "do"),
    ("do", True): ("did", "did", "did"),
    ("have", False): ("have", "has", "have"),
    ("have", True): ("had", "had", "had"),
    ("be", False): ("am", "is", "are"),
    ("be", True): ("was", "was", "were"),
}
MODALS = {"can": "ca", "will": "wo", "could": "could", "would": "would", "should": "should"}


class Token(NamedTuple):
    form: str
    glued: bool = False
    """Whether it is written against the one before."""
    anaphor: bool = False


class Subject(NamedTuple):
    tokens: tuple[Token, ...]
    agreement: int
    kind: str


def filled(template: str, auxiliary: tuple[str, bool], who: dict[str, Subject]) -> list[Token]:
    slots = template.split()
    tokens: list[Token] = []
    for at, slot in enumerate(slots):
        name = slot.lstrip("*")
        near = min(
            (i for i, s in enumerate(slots) if s in who), key=lambda i: abs(i - at), default=None
        )
        number = 2 if near is None else who[slots[near]].agreement
        key = {"HAS": ("have", False), "DOES": ("do", False)}.get(name, auxiliary)
        form = FORMS[key][number] if key in FORMS else key[0]
        if name in who:
            new = list(who[name].tokens)
        elif name == "N" and form == "am":
            inverted = near is not None and near > at
            new = [Token("are"), Token("n't", True)] if inverted else [Token("am"), Token("not")]
        elif name == "N":
            new = [Token(MODALS.get(form, form)), Token("n't", True)]
        else:
            form = form if name in ("A", "HAS", "DOES") else name
            new = [Token(form, form in (",", ".", "?", "n't", "'s"))]
        first, glued, _ = new[0]
        if tokens and tokens[-1].form in (".", "?"):
            first = first[0].upper() + first[1:]
        tokens += [Token(first, glued, slot != name), *new[1:]]
    return tokens
