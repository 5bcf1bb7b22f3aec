"""Build the edits of an English document."""

from collections.abc import Iterator

from antecede.document import Mention
from antecede.rewriting.chunking.chunker import EditSite
from antecede.rewriting.config import RewriteConfig
from antecede.rewriting.english.context import EnglishContext
from antecede.rewriting.english.ellipsis import build_ellipsis_edit
from antecede.rewriting.english.name import Name
from antecede.rewriting.english.pronouns import build_pronoun_edits, decline_name, find_pronoun_name
from antecede.rewriting.english.referents import Referents
from antecede.rewriting.english.sense import iter_expansions
from antecede.rewriting.result import Edit
from antecede.rewriting.selection import select_edits


class EnglishRewriter:
    def __init__(self, context: EnglishContext, config: RewriteConfig) -> None:
        self._context, self._config = context, config
        expansions = iter_expansions(context, config.threshold)
        self._expansions = {e.word: e for e in expansions if "sense" in config.edit_kinds}
        nouns = {index: expansion.text for index, expansion in self._expansions.items()}
        self._referents = Referents(context, config, nouns)
        self._names: dict[Mention, Name] = {}

    def build_edits(self) -> list[Edit]:
        context, expansions = self._context, self._expansions
        # The new text of single words, which a copied verb phrase takes over.
        replacements = {index: expansion.text for index, expansion in expansions.items()}
        edits: list[Edit] = []
        for mention, name in self._iter_pronoun_names():
            index = mention.head
            if index in expansions:  # "hers" becomes "Ana's bike"
                possessor = context.make_possessive(name.text, name.is_plural)
                replacements[index] = f"{possessor} {expansions[index].noun}"
            elif pronoun_edits := build_pronoun_edits(context, mention, name):
                edits += pronoun_edits
                self._names[mention] = name
                if pronoun_edits[0].end == context.words[index].end and not pronoun_edits[1:]:
                    replacements[index] = decline_name(context, index, name)
        for index, (link, confidence, *_) in expansions.items():
            provenance = confidence, link.anaphor, tuple(link.antecedents)
            edits.append(
                context.build_edit(index, index, replacements[index], "sense", *provenance)
            )
        agreeing_verbs = {edit.start for edit in edits if edit.kind == "agreement"}
        verb_phrases = [
            edit
            for link in context.document.links
            if link.kind == "ellipsis"
            and context.words[link.anaphor.head].start not in agreeing_verbs
            and (edit := build_ellipsis_edit(self._referents, link, replacements))
        ]
        return select_edits(context, self._config, [*verb_phrases, *edits])

    def iter_sites(self, edits: list[Edit]) -> Iterator[EditSite]:
        """Yield `edits` as sites, and the spans where a full name is or can be given."""
        context, styler = self._context, self._referents.styler
        spells_out = "name" in self._config.edit_kinds and self._config.names != "short"
        occupied = {offset for edit in edits for offset in range(edit.start, edit.end)}
        for edit in edits:
            if edit.kind == "pronoun" and spells_out:
                name = styler.lengthen(self._names[edit.anaphor])
                first_edit = next(iter(build_pronoun_edits(context, edit.anaphor, name)), edit)
                entity = edit.anaphor.entity if name.is_proper else None
                yield EditSite(edit.start, edit.end, entity, first_edit, edit)
            else:
                yield EditSite(edit.start, edit.end, None, edit, edit)
        for mention in context.document.mentions if spells_out else ():
            if (expansion := self._referents.full_names.expand_mention(mention)) is None:
                continue
            first, last, full_name = expansion
            start, end = context.words[first].start, context.words[last].end
            if not occupied.isdisjoint(range(start, end)):
                continue
            name_edit = None
            if full_name:
                if not context.is_editable(start, end) or context.is_label(first):
                    continue
                text = full_name.text
                if context.get_form(last + 1) == ".":
                    text = text.removesuffix(".")
                provenance = full_name.confidence, mention, full_name.sources
                name_edit = context.build_edit(first, last, text, "name", *provenance)
                name_edit = name_edit if name_edit.new != name_edit.old else None
            occupied.update(range(start, end))
            yield EditSite(start, end, mention.entity, name_edit, None)

    def _iter_pronoun_names(self) -> Iterator[tuple[Mention, Name]]:
        """Yield each replaceable pronoun. A name that its sentence already has is shortened."""
        named: set[tuple[int, int | None]] = set()
        for mention in self._referents.pronouns.values():
            if (name := find_pronoun_name(self._referents, mention)) is None:
                continue
            if ("split" if name.sources[1:] else "pronoun") not in self._config.edit_kinds:
                continue
            key = mention.sentence, mention.entity
            is_repeated = key in named or any(s.sentence == key[0] for s in name.sources)
            if is_repeated and self._config.names == "nearest":
                name = self._referents.styler.shorten(name)
            named.add(key)
            yield mention, name
