"""Split antecedents: link a plural mention to the set of entities that it denotes."""

from pathlib import Path

from antecede.document import Document, Entity, Link, Mention
from antecede.document.editing import remove_dangling_endpoints
from antecede.languages import Language
from antecede.resolvers.dialogue.mentions import move_mentions
from antecede.resolvers.groups.features import GroupFeatureExtractor
from antecede.resolvers.groups.ranking import compute_confidence, iter_proposals
from antecede.resolvers.scorer import ScorerFile

WEIGHTS_FILE = "groups.json"
DEFAULT_WEIGHTS_PATH = Path(__file__).with_name(WEIGHTS_FILE)
_MIN_CONFIDENCE = 0.01
_MIN_DETACH_CONFIDENCE = 0.4


def link_groups(document: Document, language: Language, scorer_file: ScorerFile) -> None:
    """Add the scorers' split links. Of an anaphor's two links, the more confident one stays."""
    extractor = GroupFeatureExtractor(document, language)
    links = {link.anaphor: link for link in document.links if link.kind == "split"}
    former_anaphors = set(links)
    targets: dict[Mention, Entity] = {}
    for proposal in iter_proposals(extractor, scorer_file.scorers):
        anaphor, confidence = proposal.anaphor, compute_confidence(proposal, scorer_file)
        minimum = (links[anaphor].confidence or 0) if anaphor in links else _MIN_CONFIDENCE
        if anaphor.antecedent:  # the set must beat the antecedent that the anaphor has
            minimum = max(minimum, _MIN_DETACH_CONFIDENCE, anaphor.confidence or 0)
        if confidence < minimum or anaphor in targets:
            continue
        if anaphor.antecedent:
            targets |= dict.fromkeys(_list_dependents(anaphor), Entity([]))
        antecedents = sorted(proposal.members, key=lambda member: member.id)
        links[anaphor] = Link("split", anaphor, antecedents, [], confidence)
    others = (link for link in document.links if link.kind != "split")
    document.links = sorted((*others, *links.values()), key=lambda link: link.anaphor.id)
    move_mentions(document, targets)
    if former_anaphors:
        remove_dangling_endpoints(document, former_anaphors)


def _list_dependents(anaphor: Mention) -> list[Mention]:
    """Return `anaphor`, and the mentions whose chain of antecedents leads to it."""
    dependents = {anaphor: None}
    for mention in anaphor.document.entities[anaphor.entity or 0].mentions:
        if mention.antecedent in dependents:
            dependents[mention] = None
    return list(dependents)
