"""Describe the open disagreements for the adjudicator's page."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from antecede.document import Mention
from antecede.formats.wording import reading_facts, shortened
from antecede.workbench.adjudication.alignment import MentionGroup
from antecede.workbench.adjudication.comparison import (
    MENTION,
    SECOND_READING,
    AnnotatorLayers,
    Disagreement,
    Field,
)
from antecede.workbench.adjudication.quotations import (
    QuotationDisagreement,
    can_copy_quotation,
    iter_quotation_disagreements,
)
from antecede.workbench.operations.context import COMMENT
from antecede.workbench.storage.rows import GOLD, get_status

_MAX_LISTED = 200
_CONTEXT_LENGTH = 60


class DisagreementReporter(AnnotatorLayers):
    def build_report(self) -> dict[str, Any]:
        disagreements = list(self.iter_disagreements())
        undecided = {item.group for item in disagreements if item.field == MENTION}

        def is_blocked(disagreement: Disagreement) -> bool:
            """Whether the value is agreed, and will be copied once its target is decided."""
            group, field, answers = disagreement
            targets = (self.group_by_mention[end] for end in self.get_targets(group.first, field))
            return not answers[1:] and any(not end.gold and end in undecided for end in targets)

        listed = [d for d in disagreements if not d.is_agreed_mention and not is_blocked(d)]
        agreed_count = sum(item.is_agreed_mention for item in disagreements)
        quotations = list(iter_quotation_disagreements(self))
        open_quotations = [
            item
            for item in quotations
            if not (item.is_agreed and (agreed_count or can_copy_quotation(self, item.first)))
        ]
        descriptions = chain(
            map(self._describe_disagreement, listed), map(self._describe_quotation, open_quotations)
        )
        return {
            "annotators": self.annotators,
            "agreed": agreed_count,
            "agreed_quotations": len(quotations) - len(open_quotations),
            "open": len(listed) + len(open_quotations),
            "disagreements": list(islice(descriptions, _MAX_LISTED)),
            "comments": list(self._iter_comments()),
        }

    def _iter_comments(self) -> Iterator[dict[str, Any]]:
        """Yield the annotators' comments. One on the whole document has no `at`."""
        for name in self.annotators:
            if document_comment := get_status(self.layers[name].rows).comment:
                yield {"annotator": name, "comment": document_comment}
        for group in self.groups:
            for name, mention in group.by_annotator.items():
                comment = mention.attributes.get(COMMENT)
                if comment and not self.get_source_comment(mention):
                    yield {"annotator": name, "comment": comment} | self._describe_group(group)

    def _describe_group(self, group: MentionGroup) -> dict[str, Any]:
        mention = group.gold or group.first
        return {
            "text": shortened(self._format_mention(mention)),
            "at": self.context.text.to_intervals(mention.words),
            "mention": group.gold and self.context.get_key(group.gold),
        }

    def _describe_context(self, mention: Mention) -> dict[str, Any]:
        """Return the entity and sentence of `mention`, which tell equal strings apart."""
        document = mention.document
        sentence = document.sentences[mention.sentence]
        start, end = mention.spans[0][0], mention.spans[-1][1]
        first, last = document.words[sentence.start], document.words[sentence.end - 1]
        entity = None if mention.entity is None else document.entities[mention.entity]
        before, after = document.text[first.start : start], document.text[end : last.end]
        return {
            "entity": entity and shortened(entity.name, 40),
            "sentence": mention.sentence + 1,
            "before": before if len(before) <= _CONTEXT_LENGTH else f"…{before[-_CONTEXT_LENGTH:]}",
            "text": shortened(document.text[start:end]),
            "after": after if len(after) <= _CONTEXT_LENGTH else f"{after[:_CONTEXT_LENGTH]}…",
        }

    def _describe_disagreement(self, disagreement: Disagreement) -> dict[str, Any]:
        group, field, answers = disagreement
        members = group.by_annotator
        return self._describe_group(group) | {
            "key": disagreement.key,
            "field": field[1],
            "answers": [
                {"annotators": names, **self._describe_value(members.get(names[0]), field)}
                for names in answers
            ],
            "gold": self._describe_value(group.gold, field),
        }

    def _describe_quotation(self, item: QuotationDisagreement) -> dict[str, Any]:
        def describe_speaker(layer: str) -> dict[str, Any]:
            quotation = item.by_layer.get(layer)
            if quotation and quotation.speaker_mention:
                return self._describe_value(quotation.speaker_mention, MENTION)
            label = "unknown speaker" if quotation else "no quotation"
            return {"text": label, "at": [], "contexts": []}

        return {
            "key": item.key,
            "field": "speaker of the quotation",
            "text": shortened(item.first.text),
            "at": self.context.text.span_to_intervals(*item.first.span),
            "answers": [
                {"annotators": names, **describe_speaker(names[0])} for names in item.answers
            ],
            "gold": describe_speaker(GOLD),
        }

    def _format_mention(self, mention: Mention) -> str:
        if mention.form in ("zero", "clitic"):
            return "∅ " * (mention.form == "zero") + self.context.text.words[mention.head].form
        return mention.text

    def _describe_value(self, mention: Mention | None, field: Field) -> dict[str, Any]:
        """Return a label for the value of `field`, and the intervals to highlight."""
        if mention is None:
            return {"text": "no mention", "at": [], "contexts": []}
        text = self.context.text
        targets = [mention] if field == MENTION else self.get_targets(mention, field)
        words = [index for target in targets for index in target.words]
        parts = [" + ".join(f"“{shortened(self._format_mention(m), 50)}”" for m in targets)]
        if field[0] == "link":
            parts += [
                label for link in self.get_links(mention, field[1]) for label in link.relations
            ]
        elif field == SECOND_READING and mention.alternative:
            parts += reading_facts(mention.alternative) or ["a new entity"] * (not targets)
        elif field[1] == "minimal span":
            words = list(mention.minimal or ())
            parts.append(" ".join(text.words[index].form for index in words))
        elif isinstance(value := self.get_value(mention, field), str):
            parts.append(value)
        label = ", ".join(filter(None, parts)) or "none"
        contexts = list(map(self._describe_context, targets[:3]))
        return {"text": label, "at": text.to_intervals(sorted(set(words))), "contexts": contexts}
