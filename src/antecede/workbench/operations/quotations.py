"""The operations on quotations. Those in `mentions.py` confirm and remove them."""

from antecede.document import Quotation
from antecede.workbench.operations.base import LocalOperation
from antecede.workbench.operations.context import EditContext, require
from antecede.workbench.storage.rows import Interval

_QUOTATION_MARKS = frozenset("\"'«»‘’‚“”„‹›「」『』")


class CreateQuotation(LocalOperation):
    at: list[Interval]

    def apply(self, context: EditContext) -> None:
        words = [context.text.words[index] for index in context.get_words(self.at)]
        words = [word for word in words if word.form not in _QUOTATION_MARKS and not word.empty]
        require(words, "a quotation needs at least one word")
        quotation = Quotation(context.document, words[0].start, words[-1].end)
        require(
            context.get_key(quotation) not in context.layer_rows, "the quotation exists already"
        )
        context.document.quotations.append(quotation)


class SetSpeaker(LocalOperation):
    """Make the entity of `mention` the speaker of the quotation `target`. None means unknown."""

    target: str
    mention: str | None = None

    def apply(self, context: EditContext) -> None:
        quotation = context.get_item(self.target)
        require(isinstance(quotation, Quotation), "only a quotation has a speaker")
        speaker = context.get_mention(self.mention) if self.mention else None
        require(not speaker or speaker.entity is not None, "a speaker must be a referring mention")
        if isinstance(quotation, Quotation):
            quotation.speaker_mention, quotation.confidence = speaker, None
            context.mark_edited(quotation)
