"""Group direct speech into turns, and gather the first-person narrator's mentions."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

from antecede.document import Entity, Mention
from antecede.resolvers.dialogue.context import Cue, DialogueContext, Speech
from antecede.resolvers.dialogue.mentions import move_mentions

_MIN_NARRATOR_CUES = 3


@dataclass(slots=True, eq=False)
class Turn:
    """Consecutive speech in one paragraph that has one speaker."""

    speeches: list[Speech]
    cue: Cue | None
    vocatives: list[Mention] = field(default_factory=list)

    @property
    def subject(self) -> Mention | None:
        return self.cue.subject if self.cue else None

    @property
    def speech_subject(self) -> Mention | None:
        """The subject of the cue, if its verb is a verb of speech."""
        return self.cue.subject if self.cue and self.cue.is_speech_verb else None

    @property
    def mentions(self) -> list[Mention]:
        return [mention for speech in self.speeches for mention in speech.mentions]

    @property
    def words(self) -> range:
        return range(self.speeches[0].words.start, self.speeches[-1].words.stop)


def build_turns(context: DialogueContext) -> list[Turn]:
    turns: list[Turn] = []
    for speech in context.speeches:
        if speech.parent:
            continue
        if turns and _continues_turn(context, turns[-1], speech):
            turn = turns[-1]
            turn.speeches.append(speech)
            turn.cue = turn.cue if turn.subject else speech.cue or turn.cue
        else:
            turns.append(turn := Turn([speech], speech.cue))
        turn.vocatives += (
            mention
            for mention in speech.mentions
            if context.is_vocative(mention) and not context.get_pronoun_class(mention)
        )
    return turns


def _continues_turn(context: DialogueContext, turn: Turn, speech: Speech) -> bool:
    previous, cue = turn.speeches[-1], speech.cue
    if cue and turn.cue and cue.verb == turn.cue.verb:
        return True
    if previous.last_paragraph != speech.first_paragraph:
        return False
    between = context.words[previous.words.stop : speech.words.start]
    if not any(word.form[:1].isalnum() for word in between):
        return False
    if cue and cue.subject:
        return turn.subject is not None and cue.subject.entity == turn.subject.entity
    return len(between) < 60


def list_respondents(context: DialogueContext) -> dict[Mention, list[Mention]]:
    """Map each form of address to the named speakers of the adjacent turns."""
    turns = build_turns(context)
    respondents: dict[Mention, list[Mention]] = defaultdict(list)
    for first, second in pairwise(turns):
        if second.speeches[0].first_paragraph - first.speeches[-1].last_paragraph > 2:
            continue
        for turn, subject in (first, second.subject), (second, first.subject):
            if subject and context.words[subject.head].upos == "PROPN":
                for vocative in turn.vocatives:
                    respondents[vocative].append(subject)
    return respondents


def gather_narrator(context: DialogueContext, turns: list[Turn]) -> Entity | None:
    """Put every *I* of the narration in one entity, if the narrator takes part in the dialogue."""
    document = context.document
    turn_indices = [
        index
        for index, turn in enumerate(turns)
        if turn.subject and context.get_pronoun_class(turn.subject) == "i"
    ]
    if len(turn_indices) < _MIN_NARRATOR_CUES or any(s.speaker for s in document.sentences):
        return None
    narrator = _find_narrator_name(context, turns, turn_indices) or Entity([])
    pronouns = (m for m in context.narration if context.get_pronoun_class(m) == "i")
    move_mentions(document, dict.fromkeys(pronouns, narrator))
    return narrator


def _find_narrator_name(
    context: DialogueContext, turns: list[Turn], turn_indices: list[int]
) -> Entity | None:
    """Return the entity that is named in turns next to the narrator's, but not in narration."""
    neighbours = {i + step for i in turn_indices for step in (-1, 1)}.difference(turn_indices)
    counts = Counter(
        mention.entity_object
        for index in sorted(neighbours)
        if 0 <= index < len(turns)
        for mention in turns[index].vocatives
        if context.words[mention.head].upos == "PROPN"
    )
    for entity, count in counts.most_common(5):
        if entity and count > 1:
            names = [m for m in entity.mentions if context.words[m.head].upos == "PROPN"]
            if 10 * sum(context.speech_at[m.head] is None for m in names) <= len(names):
                return entity
    return None
