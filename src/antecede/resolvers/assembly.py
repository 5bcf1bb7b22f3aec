"""Merge a resolver's predictions into its document, and make them mutually consistent."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from antecede.document import Document, Entity, Link, Mention
from antecede.document.editing import remove_dangling_endpoints
from antecede.document.grammar import Grammar
from antecede.languages import Language
from antecede.resolvers.aliases import apply_definitions, apply_known_entities
from antecede.resolvers.links import Phrases, Pointer
from antecede.resolvers.options import Options
from antecede.resolvers.phrases.nouns import minimal_span

_NON_ENTITY_USES = "expletive", "idiom"  # unlike predicates, never entities in GUM's convention


@dataclass
class Predictions:
    entities: list[Entity]
    """Including singletons."""
    coordinations: list[Mention]
    """The coordinations that are not antecedents."""
    uses: dict[int, tuple[str, float]]
    """The non-referring type, and its probability, of each word that heads such a phrase."""
    links: list[Link]
    pointers: list[Pointer]


def assemble(
    document: Document, predictions: Predictions, language: Language, options: Options
) -> None:
    """Keep every singleton, for the steps that follow. `remove_singletons` is the last of them."""
    tree = Grammar(document.words)
    referring = [mention for entity in predictions.entities for mention in entity.mentions]
    phrases = Phrases(document, tree, referring)
    links = [*predictions.links, *filter(None, map(phrases.link, predictions.pointers))]
    referring_set = set(referring)
    if options.gold_mentions:
        links = [link for link in links if referring_set.issuperset(_iter_endpoints([link]))]
    linked = set(_iter_endpoints(links))
    for link in links:
        for endpoint in (*_iter_endpoints([link]), *_get_alternative_antecedents(link.anaphor)):
            endpoint.confidence = (
                link.confidence if endpoint.confidence is None else endpoint.confidence
            )
    for mention in phrases.headed.values():
        if tree.children(mention.head, "cop") and tree.is_predicative(mention):
            mention.attributes["use"] = "predicate"
    for head, (use, _) in predictions.uses.items():
        if head in phrases.headed:
            phrases.headed[head].attributes["use"] = use
    _detach_anaphors(predictions.entities, links, tree)
    others = _mark_non_referring(predictions, phrases, linked, options)
    entities = [
        entity
        for entity in predictions.entities
        if entity.mentions[1:] or not entity.mentions[0].non_referring
    ]
    _complete_attributes(entities, links)
    included = {mention for entity in entities for mention in entity.mentions}
    alternatives = [m for link in links for m in _get_alternative_antecedents(link.anaphor)]
    others += [
        m
        for m in (*_iter_endpoints(links), *alternatives)
        if m in referring_set or not options.gold_mentions
    ]
    document.annotate(entities, [m for m in dict.fromkeys(others) if m not in included], links)
    included.update(others)
    multiword_indices = {
        i for token in document.multiword_tokens for i in range(token.start, token.end)
    }
    for mention in document.mentions:
        if (
            mention.words == (mention.head,)
            and mention.head in multiword_indices
            and not options.gold_mentions
        ):
            is_clitic = document.words[mention.head].form.lower() in language.clitics
            mention.form = "clitic" if is_clitic and mention.form == "nominal" else mention.form
        if not included.issuperset(_get_alternative_antecedents(mention)):
            mention.alternative = None
        if mention.form == "nominal" and not mention.minimal:
            mention.minimal = minimal_span(tree, mention.words, mention.head)
    if not options.parse_only:
        apply_definitions(document, options.with_singletons)
        apply_known_entities(document, options.with_singletons)


def remove_singletons(document: Document) -> None:
    """Remove the entities with one mention. A mention that ends a link stays, without an entity."""
    chains = [entity for entity in document.entities if entity.mentions[1:]]
    clustered = {mention for entity in chains for mention in entity.mentions}
    document.annotate(chains, [m for m in document.mentions if m not in clustered], document.links)
    remove_dangling_endpoints(document, set())


def _detach_anaphors(entities: list[Entity], links: list[Link], tree: Grammar) -> None:
    """Move each anaphor whose link contradicts its entity, and its dependents, to a new entity."""
    links_by_anaphor = {link.anaphor: link for link in links if link.kind in ("sense", "deixis")}
    for entity in entities:
        for anaphor in [m for m in entity.mentions[1:] if m in links_by_anaphor]:
            if anaphor in entity.mentions and _contradicts_entity(
                links_by_anaphor[anaphor], entity, tree
            ):
                anaphor.antecedent, detached = None, {anaphor: None}
                detached.update((m, None) for m in entity.mentions if m.antecedent in detached)
                entity.mentions = [m for m in entity.mentions if m not in detached]
                entities.append(Entity(list(detached)))


def _contradicts_entity(link: Link, entity: Entity, tree: Grammar) -> bool:
    anaphor = link.anaphor
    if link.kind == "sense":  # "a new one" is not "the old stove"
        is_same_entity = link.antecedents[0] in entity.mentions
        return is_same_entity and not tree.is_definite(anaphor) and not tree.is_predicative(anaphor)
    coreferent = anaphor.antecedent  # "that" is a clause or a thing, whichever is likelier
    is_nominal = (
        coreferent
        and tree.words[coreferent.head].upos in ("NOUN", "PROPN")
        and not tree.is_clause(coreferent)
    )
    return bool(is_nominal) and (link.confidence or 0) > (anaphor.confidence or 1)


def _iter_endpoints(links: Iterable[Link]) -> Iterator[Mention]:
    for link in links:
        yield from filter(None, (link.anaphor, *link.antecedents, link.host))


def _get_alternative_antecedents(mention: Mention) -> list[Mention]:
    return mention.alternative.antecedents if mention.alternative else []


def _mark_non_referring(
    predictions: Predictions, phrases: Phrases, linked: set[Mention], options: Options
) -> list[Mention]:
    """Mark the non-referring phrases that are in no chain and no link, and return them."""
    if "non-referring" not in options.kinds:
        return []
    singletons = (entity.mentions[0] for entity in predictions.entities if not entity.mentions[1:])
    kinds = {
        m: m.attributes["use"] for m in singletons if m.attributes.get("use") in _NON_ENTITY_USES
    }
    if not options.gold_mentions:
        used_extents = {
            mention.words for entity in predictions.entities for mention in entity.mentions
        }
        new = {
            phrases.nominal(i): u
            for i, (u, _) in predictions.uses.items()
            if i not in phrases.headed
        }
        kinds |= {mention: use for mention, use in new.items() if mention.words not in used_extents}
        kinds |= dict.fromkeys(predictions.coordinations, "coordination")
    marked = [mention for mention in kinds if mention not in linked]
    for mention in marked:
        mention.non_referring = kinds[mention]
        if mention.non_referring != "coordination":
            mention.confidence = predictions.uses[mention.head][1]
        for name in ("use", "type", "status"):
            mention.attributes.pop(name, None)
    return marked


def _complete_attributes(entities: list[Entity], links: list[Link]) -> None:
    """Override each mention's predicted status and gender with those implied by its entity."""
    probable_links = (link for link in links if (link.confidence or 1) > 0.5)
    accessible = {link.anaphor for link in probable_links if link.kind in ("bridging", "split")}
    for entity in entities:
        first = entity.mentions[0]
        words = first.document.words
        pronouns = {m for m in entity.mentions if words[m.head].upos == "PRON"}
        genders = {m.attributes.get("gender") for m in pronouns} & {"masc", "fem"}
        for mention in entity.mentions:
            attributes = mention.attributes
            if len(genders) == 1 and "gender" in attributes and mention not in pronouns:
                attributes["gender"] = min(map(str, genders))
            if "status" not in attributes:
                continue
            if mention is not first:
                attributes["status"] = "given"
            elif mention in accessible:
                attributes["status"] = "accessible"
            elif attributes["status"] == "given":
                attributes["status"] = "new"
