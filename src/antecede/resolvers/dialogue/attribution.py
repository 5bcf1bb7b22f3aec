"""Choose the speaker and the addressee of each quotation, and link *I* and *you* to them."""

from antecede.document import Document, Entity, Mention, Quotation
from antecede.document.quotations import find_nearest_mention
from antecede.languages import Language
from antecede.resolvers.dialogue.context import DialogueContext, Speech
from antecede.resolvers.dialogue.features import FeatureExtractor
from antecede.resolvers.dialogue.mentions import move_mentions
from antecede.resolvers.dialogue.participants import (
    Distribution,
    estimate_participants,
    iter_turn_features,
)
from antecede.resolvers.dialogue.segmentation import may_contain_speech, split_paragraphs
from antecede.resolvers.dialogue.turns import Turn, build_turns, gather_narrator

MIN_SPEAKER_PROBABILITY = 0.2
MIN_ADDRESSEE_PROBABILITY = 0.35
# In a long dialogue, turn-taking may overrule the resolver's entity for a pronoun or a noun.
_MIN_OVERRIDE_PROBABILITY = 0.5
_MIN_OVERRIDE_TURNS = 10


def build_context(document: Document, language: Language) -> DialogueContext | None:
    """Return None if the document has no direct speech outside code."""
    if not document.words or not may_contain_speech(document.text):
        return None
    text = document.text
    paragraphs = split_paragraphs(text)
    if code := [block for block in document.blocks if block.kind == "code"]:
        is_code = bytearray(len(text))
        for block in code:
            is_code[block.start : block.end] = b"\1" * (block.end - block.start)
        paragraphs = [span for span in paragraphs if not is_code[span[0]]]
    context = DialogueContext(document, language, paragraphs)
    return context if context.speeches else None


def attribute_quotations(context: DialogueContext, threshold: float | None) -> None:
    """Set `document.quotations`.

    Pronouns move to a participant whose probability reaches `threshold`. With None, none moves.
    """
    document, turns = context.document, build_turns(context)
    narrator = None if threshold is None else gather_narrator(context, turns)
    extractor = FeatureExtractor(context, turns, narrator)
    linker = _ParticipantLinker(context, threshold)
    may_override = threshold is not None and len(turns) >= _MIN_OVERRIDE_TURNS
    features = iter_turn_features(context, extractor, turns, fix_nouns=not may_override)
    for index, (speakers, addressees) in enumerate(estimate_participants(features)):
        turn = turns[index]
        speaker = _choose_speaker(turn, speakers, may_override)
        addressee = _choose_best(addressees, MIN_ADDRESSEE_PROBABILITY, excluded=speaker[0])
        if not _has_addressee(context, extractor, turns, index):
            addressee = None, 0
        linker.add_turn(turn, speaker, addressee)
    for speech in context.speeches:
        if speech.parent:
            linker.add_nested_speech(speech)
    document.quotations = sorted(linker.quotations, key=lambda item: (item.start, -item.end))
    move_mentions(document, linker.targets, linker.confidences)


Choice = tuple[Entity | None, float]


def _choose_best(distribution: Distribution, minimum: float, excluded: Entity | None) -> Choice:
    options = (item for item in distribution.items() if item[0] and item[0] is not excluded)
    entity, probability = max(options, key=lambda item: item[1], default=(None, 0))
    return (entity, round(probability, 3)) if probability >= minimum else (None, 0)


def _choose_speaker(turn: Turn, distribution: Distribution, may_override: bool) -> Choice:
    entity, probability = _choose_best(distribution, MIN_SPEAKER_PROBABILITY, None)
    if not turn.speech_subject:
        return entity, probability
    subject = turn.speech_subject.entity_object
    if entity is not subject and may_override and probability >= _MIN_OVERRIDE_PROBABILITY:
        return entity, probability
    # If the speaker is none of the named candidates, it is still the subject's entity.
    return subject, round(distribution.get(subject, 0) + distribution.get(None, 0), 3)


def _has_addressee(
    context: DialogueContext, extractor: FeatureExtractor, turns: list[Turn], index: int
) -> bool:
    """Tell a conversation from the statements in a news report, which address nobody present."""
    turn, text = turns[index], context.document.text
    if turn.vocatives or (turn.cue and turn.cue.recipient):
        return True
    nearby = (index, *extractor.list_neighbours(index, -1, 3))
    return any(
        turns[other].vocatives
        or any("?" in text[speech.start : speech.end] for speech in turns[other].speeches)
        or any(context.get_pronoun_class(mention) == "you" for mention in turns[other].mentions)
        for other in (*nearby, *extractor.list_neighbours(index, 1, 3))
    )


class _ParticipantLinker:
    """Builds the quotations, and collects the mentions that must move to their participants."""

    def __init__(self, context: DialogueContext, threshold: float | None) -> None:
        self.quotations: list[Quotation] = []
        self.targets: dict[Mention, Entity] = {}
        self.confidences: dict[Mention, float] = {}
        self._context, self._threshold = context, threshold
        self._anchors: dict[Entity, list[Mention]] = {}

    def add_turn(self, turn: Turn, speaker: Choice, addressee: Choice) -> None:
        if subject := turn.speech_subject:
            self._move_mention(subject, speaker)
        for speech in turn.speeches:
            self._add_speech(speech, subject, speaker, addressee)

    def add_nested_speech(self, speech: Speech) -> None:
        """Nested speech has no turns, so only its own reporting clause attributes it."""
        cue = speech.cue
        subject, recipient = (cue.subject, cue.recipient) if cue else (None, None)
        speaker, addressee = (
            (self._get_entity(m) if m else None, 0.8) for m in (subject, recipient)
        )
        self._add_speech(speech, subject, speaker, addressee)

    def _get_entity(self, mention: Mention) -> Entity | None:
        return self.targets.get(mention) or mention.entity_object

    def _add_speech(
        self, speech: Speech, subject: Mention | None, speaker: Choice, addressee: Choice
    ) -> None:
        context = self._context
        unknown_addressee = Entity([])
        for mention in speech.mentions:
            pronoun_class, antecedent = context.get_pronoun_class(mention), mention.antecedent
            if pronoun_class == "i":
                self._move_mention(mention, speaker)
            elif pronoun_class == "you" and addressee[0]:
                self._move_mention(mention, addressee)
            elif pronoun_class == "you" and mention.entity_object is speaker[0]:
                self._move_mention(mention, (unknown_addressee, speaker[1]))
            elif (
                antecedent in self.targets
                and antecedent.head in speech.words
                and context.words[mention.head].upos == "NOUN"
            ):  # "I am a doctor"
                self._move_mention(mention, (self.targets[antecedent], speaker[1]))
        if not subject or self._get_entity(subject) is not speaker[0]:
            subject = self._find_anchor(speaker[0], speech)
        self.quotations.append(
            Quotation(
                context.document,
                speech.start,
                speech.end,
                subject,
                self._find_anchor(addressee[0], speech),
                speaker[1] if subject else None,
            )
        )

    def _move_mention(self, mention: Mention, choice: Choice) -> None:
        entity, probability = choice
        if entity and self._threshold is not None and probability >= self._threshold:
            self.targets[mention], self.confidences[mention] = entity, probability

    def _find_anchor(self, entity: Entity | None, speech: Speech) -> Mention | None:
        """Return a nearby mention of `entity`, preferring those that will not move."""
        if entity is None:
            return None
        if entity not in self._anchors:
            stable = [m for m in entity.mentions if not self._context.get_pronoun_class(m)]
            narrated = [m for m in entity.mentions if not self._context.speech_at[m.head]]
            self._anchors[entity] = stable or narrated or entity.mentions
        return find_nearest_mention(self._anchors[entity], speech.start)
