"""Align the mentions of the annotators' layers and the gold layer."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from antecede.document import Mention
from antecede.document.editing import bare_ends
from antecede.workbench.storage.editable import EditableDocument
from antecede.workbench.storage.rows import GOLD

_MIN_JACCARD = 1 / 3


@dataclass(eq=False)
class MentionGroup:
    """One markable, as each layer has it."""

    id: str
    """Stable while the first annotator who has the mention keeps its span."""
    kind: str
    """`end` for a bare link end, the role for a zero, and otherwise empty."""
    by_annotator: dict[str, Mention] = field(default_factory=dict)
    gold: Mention | None = None

    @property
    def first(self) -> Mention:
        return next(filter(None, [*self.by_annotator.values(), self.gold]))

    def has_layer(self, layer: str) -> bool:
        return bool(self.gold) if layer == GOLD else layer in self.by_annotator


def align_mentions(layers: Mapping[str, EditableDocument]) -> dict[Mention, MentionGroup]:
    """Group mentions with the same words, then the rest greedily by overlap. Gold must be last."""
    groups: dict[Mention, MentionGroup] = {}
    by_signature: dict[object, MentionGroup] = {}

    def add_member(group: MentionGroup, layer: str, mention: Mention) -> None:
        groups[mention] = group
        if layer == GOLD:
            group.gold = mention
        else:
            group.by_annotator[layer] = mention

    for layer, editable in layers.items():
        document = editable.document
        ends = bare_ends(document) - {link.anaphor for link in document.links}
        occurrences: Counter[object] = Counter()
        unmatched = {}
        for mention in document.mentions:
            node = editable.nodes.get(editable.get_key(mention))
            role = (node and node.word.deprel) or "nsubj"
            kind = "end" if mention in ends else role if mention.form == "zero" else ""
            occurrences[mention.words, kind] += 1  # distinguishes several clitics on one verb
            signature = mention.words, kind, occurrences[mention.words, kind]
            if signature in by_signature and not by_signature[signature].has_layer(layer):
                add_member(by_signature[signature], layer, mention)
            else:
                unmatched[mention] = signature
        available = defaultdict(list)
        for group in dict.fromkeys(groups.values()):
            for index in () if group.kind or group.has_layer(layer) else group.first.words:
                available[index].append(group)
        candidates = [
            (overlap / (len(mention.words) + len(group.first.words) - overlap), mention, group)
            for mention, (words, kind, _) in unmatched.items()
            if not kind
            for group, overlap in Counter(g for i in words for g in available.get(i, ())).items()
        ]
        for jaccard, mention, group in sorted(candidates, key=lambda candidate: -candidate[0]):
            is_similar = jaccard >= _MIN_JACCARD or mention.head == group.first.head
            if is_similar and mention not in groups and not group.has_layer(layer):
                add_member(group, layer, mention)
        for mention, (words, kind, count) in unmatched.items():
            if mention not in groups:
                group_id = f"{editable.text.to_intervals(words)}{kind}{count}"
                add_member(MentionGroup(group_id, kind), layer, mention)
            by_signature.setdefault((words, kind, count), groups[mention])
    return groups
