"""The document that an operation modifies, with the steps that operations share."""

from collections.abc import Collection, Sequence

from antecede.document import Entity, Link, Mention, MentionForm, Quotation, Scheme, Word
from antecede.document.editing import add_mentions, bare_ends, detach_mentions, is_on_verb
from antecede.errors import AntecedeError
from antecede.formats.wording import shortened
from antecede.schemes import default_scheme, nearest
from antecede.schemes.mapping import translate_value
from antecede.workbench.storage.editable import EditableDocument, Item
from antecede.workbench.storage.rows import Interval, PositionedWord
from antecede.workbench.storage.store import Layer

Target = str | list[Interval]
"""A mention's key, or the intervals of some words."""
COMMENT = "comment"
NON_REFERRING = "non_referring"  # the value of ARRAU's `reference` for `Mention.non_referring`
_NOMINAL_TAGS = "NOUN", "PROPN", "PRON", "NUM"
_FUNCTION_TAGS = "ADP", "AUX", "CCONJ", "DET", "PART", "PUNCT", "SCONJ"


def require(condition: object, message: str) -> None:
    if not condition:
        raise AntecedeError(message)


class EditContext(EditableDocument):
    """A bare mention has no entity and is not non-referring: it only serves as a link's end."""

    def __init__(self, layer: Layer, scheme: Scheme, keys: Collection[str] | None = None) -> None:
        super().__init__(layer.text, layer.rows, keys, str(layer.revision + 1))
        self.scheme, self.layer_rows = scheme, layer.rows
        self._initial_ends = bare_ends(self.document)
        names = {item.shared_name or name: name for name, item in scheme.attributes.items()}
        self.status_attribute = names.get("status", "")

    def validate_value(self, description: str, value: str, allowed: Collection[str]) -> None:
        hint = nearest(value, list(allowed))
        message = f"the scheme {self.scheme.name} has no {description} {value!r}{hint}"
        require(value in allowed, message)

    def get_mention(self, key: str) -> Mention:
        require(key in self.mentions, "the mention no longer exists")
        return self.mentions[key]

    def get_link(self, key: str) -> Link:
        require(key in self.links, "the link no longer exists")
        return self.links[key]

    def get_item(self, key: str) -> Item:
        quotations = (item for item in self.document.quotations if self.get_key(item) == key)
        item = self.mentions.get(key) or self.links.get(key) or next(quotations, None)
        if item is None:
            raise AntecedeError("that annotation no longer exists")
        return item

    def get_words(self, intervals: Sequence[Interval]) -> tuple[int, ...]:
        words = self.text.to_indices(intervals)
        require(words, "a mention needs at least one word")
        return words

    def mark_edited(self, item: Item, confirmed: bool = False) -> None:
        """End the suggested state of `item`, and discard a model's second reading of it."""
        if self.get_state(item) == "suggested":
            self.states[self.get_key(item)], item.confidence = "open", None
            reading = item.alternative if isinstance(item, Mention) else None
            if isinstance(item, Mention) and reading and reading.confidence is not None:
                item.alternative = None
        if isinstance(item, Link):
            for end in filter(None, [item.anaphor, *item.antecedents, item.host]):
                self.mark_edited(end, confirmed=end.entity is None)
        if isinstance(item, Quotation):
            for participant in filter(None, [item.speaker_mention, item.addressee_mention]):
                self.mark_edited(participant)
        if confirmed or not isinstance(item, Mention):
            self.states[self.get_key(item)] = "done"

    def find_mention(self, words: tuple[int, ...], include_bare: bool = False) -> Mention | None:
        """Return the mention with exactly these words, other than a zero or clitic on a verb."""
        matches = (m for m in self.document.mentions if m.words == words and not is_on_verb(m))
        return next(
            (m for m in matches if include_bare or m.entity is not None or m.non_referring), None
        )

    def create_mention(
        self, words: tuple[int, ...], form: MentionForm, bare: bool = False
    ) -> Mention:
        tokens = self.document.multiword_tokens
        is_attached = not words[1:] and any(t.start < words[0] < t.end for t in tokens)
        if form == "nominal" and is_attached and "clitic" in self.scheme.forms:
            form = "clitic"
        mention = self.document.mention(words, form=form)
        add_mentions(self.document, [mention])
        if not bare:
            self.ensure_entity(mention)
            self.states[self.get_key(mention)] = "open"
        return mention

    def resolve_target(
        self, target: Target, bare_form: MentionForm | None = None, nominal: bool = False
    ) -> Mention:
        """Return the mention for `target`, or create one, which is bare if `bare_form` is given.

        Function words never become a referring mention implicitly. With `nominal`, only words
        that are tagged as a noun phrase do.
        """
        if isinstance(target, str):
            return self.get_mention(target)
        words = self.get_words(target)
        clitics = (m for m in self.document.mentions if m.words == words and m.form == "clitic")
        existing = self.find_mention(words, bool(bare_form)) or next(clitics, None)
        if not existing and not bare_form:
            items = [self.text.words[index] for index in words]
            is_plausible = any(
                item.upos in _NOMINAL_TAGS
                if nominal
                else item.upos not in _FUNCTION_TAGS and any(map(str.isalnum, item.form))
                for item in items
            )
            quoted = shortened(" ".join(item.form for item in items), 40)
            require(is_plausible, f"“{quoted}” is not a mention; select one, or mark it first")
        return existing or self.create_mention(words, bare_form or "nominal", bool(bare_form))

    def anchor_zero(self, mention: Mention, role: str) -> None:
        """Put the zero's empty node before its governor, or before the token that contains it."""
        head = mention.head
        tokens = self.document.multiword_tokens
        first = next((t.start for t in tokens if t.start <= head < t.end), head)
        offset, position = self.document.words[first].start, self.text.starts[first]
        word = Word("_", offset, offset, upos="PRON", deprel=role, empty=True)
        node = PositionedWord((position, position), word, self.text.starts[head])
        self.nodes[self.get_key(mention)] = node
        mention.words, mention.minimal = (head,), None

    def ensure_entity(self, mention: Mention) -> Entity:
        """Return the mention's entity, after creating one if it has none."""
        document = self.document
        if mention.entity is not None:
            return document.entities[mention.entity]
        mention.non_referring, entity = None, Entity([mention])
        if mention.attributes.get(self.status_attribute) == NON_REFERRING:
            del mention.attributes[self.status_attribute]
        unclustered = [m for m in document.mentions if m.entity is None and m is not mention]
        document.annotate([*document.entities, entity], unclustered, document.links)
        return entity

    def set_non_referring(self, mention: Mention, non_referring: str | None) -> None:
        if non_referring is None:
            self.ensure_entity(mention)
            return
        mention.non_referring, mention.antecedent = non_referring, None
        if mention.entity is not None:
            detach_mentions(self.document, [mention])
        self.update_information_status(mention, NON_REFERRING)

    def update_information_status(self, mention: Mention, shared_value: str) -> None:
        """Set the status attribute, if the mention has it or other attributes depend on it."""
        name, attributes = self.status_attribute, self.scheme.attributes
        if name in mention.attributes or any(name in item.when for item in attributes.values()):
            value = translate_value("status", shared_value, default_scheme(), self.scheme)
            self.set_attribute(mention.attributes, name, value)

    def set_attribute(self, values: dict[str, str], name: str, value: str | None) -> None:
        """Set `values[name]`, and delete the dependent attributes that no longer apply."""
        if value:
            values[name] = value
        else:
            values.pop(name, None)
        for dependent, attribute in self.scheme.attributes.items():
            if dependent in values and name in attribute.when:
                conditions = attribute.when.items()
                if not any(values.get(key, "unmarked") in allowed for key, allowed in conditions):
                    self.set_attribute(values, dependent, None)

    def find_orphans(self, keys: Collection[str]) -> list[Mention]:
        """Return the bare mentions among `keys` whose last link this edit has removed."""
        mentions = self.document.mentions
        targets = {
            target for m in mentions if m.alternative for target in m.alternative.antecedents
        }
        unlinked = self._initial_ends - bare_ends(self.document) - targets
        bare = (m for m in mentions if m in unlinked and m.entity is None and not m.non_referring)
        return [mention for mention in bare if self.get_key(mention) in keys]
