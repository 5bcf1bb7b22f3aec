"""Decode each mention's gender, number, person, function, information status and genericity."""

from antecede.resolvers.neural.config import ATTRIBUTES
from antecede.resolvers.neural.decoding.mentions import MentionBatch
from antecede.resolvers.neural.inputs.sequence import Array
from antecede.resolvers.neural.model import Model


def decode_attributes(model: Model, batch: MentionBatch) -> None:
    if batch.mentions and "attributes" in model.config.layers:
        for name, logits in zip(ATTRIBUTES, model.run("attributes", batch.vectors), strict=True):
            assign_attribute(batch, name, model.config.labels[name], logits)
        if "gen" in model.config.labels["function"]:  # the tree is better trained than this label
            for mention in batch.mentions:
                if mention.document.words[mention.head].deprel == "nmod:poss":
                    mention.attributes["function"] = "gen"


def assign_attribute(batch: MentionBatch, name: str, labels: list[str], logits: Array) -> None:
    """Set the attribute `name` of each mention to its best label, unless `labels` is untrained."""
    if labels != ["_"]:
        for mention, best in zip(batch.mentions, logits.argmax(1).tolist(), strict=True):
            mention.attributes[name] = labels[best]
