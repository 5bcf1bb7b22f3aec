"""From a parsed document to the markables that the rules link."""

from antecede.languages import Language
from antecede.resolvers.empty_nodes import zero_role
from antecede.resolvers.inputs import Prepared
from antecede.resolvers.options import Options
from antecede.resolvers.rules import extraction
from antecede.resolvers.rules.description import Describer
from antecede.resolvers.rules.markables import Chain, Markable
from antecede.resolvers.rules.nodes import Node, read_nodes
from antecede.resolvers.rules.relations import Knowledge
from antecede.resolvers.rules.speech import add_voices


def find_markables(
    prepared: Prepared, language: Language, known: Knowledge, options: Options
) -> tuple[list[Node], list[Markable], list[Markable]]:
    """The edited trees, the mentions and the clauses, each in the order of their positions."""
    settings, words = known.settings, prepared.document.words
    rules = settings.mentions
    nodes = read_nodes(prepared.document, language)
    written = [node for node in nodes if not words[node.index].empty]
    for edit in settings.edits.values():
        if edit.enabled:
            edit.apply(written)
    if options.gold_mentions:
        found = [extraction.given(nodes, mention, rules) for mention in prepared.given]
    else:
        found = list(extraction.nominals(nodes, written, rules))
        verbs = filter(rules.clauses, written)
        found += [Markable(node, (node.index,), node.index, "clause") for node in verbs]
        if options.keep_zeros:
            empty = (node for node in nodes if zero_role(words[node.index]))
            found += [extraction.zero(node.parent or node, node) for node in empty]
        elif language.drops_subjects:
            found += map(extraction.zero, filter(rules.zeros, written))
    found.sort(key=lambda markable: (markable.position, len(markable.words)))
    describer = Describer(nodes, settings, known.lexicon, language)
    for markable in found:
        describer.describe(markable)
    mentions = [markable for markable in found if markable.form != "clause"]
    extraction.set_outers(mentions)
    mentions = [m for m in mentions if m.given or not _is_in_atom(m, known)]
    add_voices(prepared, nodes, mentions, settings.speech)
    for markable in mentions:
        markable.chain = Chain(markable)
    return nodes, mentions, [markable for markable in found if markable.form == "clause"]


def _is_in_atom(markable: Markable, known: Knowledge) -> bool:
    """Whether it is a part of a name that holds no other mention."""
    outer = markable.outer
    if not outer or outer.form != "proper" or outer.coordinated == "yes":
        return False
    return outer.string in known.lexicon["atomic"] or (
        markable.head.lemma in outer.name and known.settings.mentions.atomic(outer.head)
    )
