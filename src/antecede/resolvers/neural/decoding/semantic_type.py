"""Decode each mention's semantic type, such as person, place or event."""

from antecede.document import Mention
from antecede.document.names import LEGAL_SUFFIXES, normalize_word
from antecede.resolvers.neural.decoding.attributes import assign_attribute
from antecede.resolvers.neural.decoding.mentions import MentionBatch
from antecede.resolvers.neural.model import Model


def decode_semantic_types(model: Model, batch: MentionBatch) -> None:
    if batch.mentions and "type" in model.config.layers:
        (logits,) = model.run("types", batch.vectors)
        assign_attribute(batch, "type", model.config.labels["type"], logits)
        if "organization" in model.config.labels["type"]:
            for mention in filter(_is_company_name, batch.mentions):
                mention.attributes["type"] = "organization"


def _is_company_name(mention: Mention) -> bool:
    """Return whether `mention` is a name with an abbreviated legal suffix, such as *Acme S.A.*"""
    words = mention.document.words
    suffix = words[mention.words[-1]]
    return (
        "." in suffix.form
        and len(mention.words) > 1
        and normalize_word(suffix) in LEGAL_SUFFIXES - {"co"}  # Co. also abbreviates County
        and all(words[index].upos == "PROPN" for index in mention.words)
    )
