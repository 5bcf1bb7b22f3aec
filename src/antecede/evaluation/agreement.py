"""How far two or more annotations of the same texts agree, and where they do not."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

from antecede.document import Document, Mention
from antecede.errors import AntecedeError
from antecede.evaluation.alignment import pair_documents
from antecede.evaluation.coefficients import (
    SIMILARITIES,
    Item,
    chain_alpha,
    cohen_kappa,
    fleiss_kappa,
    observed_agreement,
)
from antecede.evaluation.comparison import Comparison
from antecede.evaluation.counts import Counts
from antecede.evaluation.links import link_scores
from antecede.evaluation.scoring import usable_settings
from antecede.evaluation.settings import Match, Settings

NONE = "(none)"
_Group = tuple[Mention, ...]  # one mention, as each annotation has it


@dataclass
class Disagreement:
    document: str
    about: str
    text: str
    spans: list[tuple[int, int]]
    values: list[str]
    """What each annotation says."""


@dataclass
class _Tally:
    """Attributes, antecedents, chains and labels are compared on the mentions that all have."""

    settings: Settings
    counts: dict[str, list[Counts]] = field(default_factory=lambda: defaultdict(list))
    values: list[list[dict[str, str]]] = field(default_factory=list)
    antecedents: list[Item] = field(default_factory=list)
    chains: list[Item] = field(default_factory=list)
    labels: dict[str, list[list[set[str]]]] = field(default_factory=lambda: defaultdict(list))
    disagreements: list[Disagreement] = field(default_factory=list)

    def add(self, versions: Sequence[Document], number: int) -> None:
        self.id = versions[0].id
        twins: dict[Mention, dict[int, Mention]] = {
            m: {n: m} for n, d in enumerate(versions) for m in d.mentions
        }
        for a, b in combinations(range(len(versions)), 2):
            comparison = Comparison(versions[a], versions[b], self.settings)
            sizes = len(versions[a].mentions), len(versions[b].mentions)
            self.counts["mentions"].append(Counts.of(len(comparison.all_matched), *sizes))
            for name, counts in link_scores(comparison):
                self.counts[name].append(counts)
            for ours, theirs in comparison.all_matched.items():
                twins[ours][b], twins[theirs][a] = theirs, ours
        groups = []
        for mention, own in twins.items():
            if own[min(own)] is not mention:
                continue
            if len(own) == len(versions):
                groups.append(tuple(own[n] for n in range(len(versions))))
            else:
                self._differ(
                    "mention", mention, ["yes" if n in own else "no" for n in range(len(versions))]
                )
        self._add_groups(groups, number)
        self._add_links(versions, groups)

    def _differ(self, about: str, mention: Mention, values: list[str]) -> None:
        self.disagreements.append(Disagreement(self.id, about, mention.text, mention.spans, values))

    def _add_groups(self, groups: list[_Group], number: int) -> None:
        latest: dict[Hashable, Mention] = {}
        for group in groups:
            own = [
                m.attributes | ({"non_referring": m.non_referring} if m.non_referring else {})
                for m in group
            ]
            self.values.append(own)
            for name in dict.fromkeys(name for values in own for name in values):
                if len({*(said := [values.get(name, NONE) for values in own])}) > 1:
                    self._differ(name, group[0], said)
            chains = [(number, n, m if m.entity is None else m.entity) for n, m in enumerate(group)]
            previous = [latest.get(chain) for chain in chains]
            latest |= dict.fromkeys(chains, group[0])
            self.chains.append(chains)
            self.antecedents.append(previous)
            if len({*previous}) > 1:
                self._differ("antecedent", group[0], [_named(m) if m else NONE for m in previous])

    def _add_links(self, versions: Sequence[Document], groups: list[_Group]) -> None:
        entity_in_first = {m: group[0].entity for group in groups for m in group}
        links = defaultdict(list)
        for link in (link for document in versions for link in document.links):
            links[link.kind, link.anaphor].append(link)
        for kind in sorted({kind for kind, _ in links}):
            for group in groups:
                own = [links.get((kind, mention), []) for mention in group]
                targets = [[m for link in found for m in link.antecedents] for found in own]
                if len({frozenset(entity_in_first.get(m, m) for m in t) for t in targets}) > 1:
                    self._differ(
                        kind, group[0], [" + ".join(map(_named, t)) or NONE for t in targets]
                    )
                if all(own):
                    labels = [
                        {label for link in found for label in link.relations} for found in own
                    ]
                    self.labels[kind].append(labels)
                    if any(said != labels[0] for said in labels):
                        self._differ(
                            f"{kind} label",
                            group[0],
                            ["; ".join(sorted(s)) or NONE for s in labels],
                        )


def _named(mention: Mention) -> str:
    return f"{mention.text} @{mention.spans[0][0]}"


def _kappas(items: Sequence[Item]) -> dict[str, Any]:
    return {
        "items": len(items),
        "observed": observed_agreement(items),
        "cohen": cohen_kappa(items),
        "fleiss": fleiss_kappa(items),
    }


def _attribute(items: Sequence[Sequence[str]]) -> dict[str, Any]:
    confusion: dict[str, Counter[str]] = defaultdict(Counter)
    for a, b in sorted(pair for item in items for pair in combinations(item, 2)):
        confusion[a][b] += 1
    return _kappas(items) | {"confusion": {row: dict(cells) for row, cells in confusion.items()}}


def agree(annotations: Sequence[Sequence[Document]], match: Match = "exact") -> dict[str, Any]:
    """Return the report that `antecede agree --json` prints."""
    if len(annotations) < 2:
        raise AntecedeError("agreement needs two annotations or more")
    paired = [pair_documents(annotations[0], other) for other in annotations[1:]]
    settings = usable_settings(Settings(match, singletons=True), [p for own in paired for p in own])
    tally = _Tally(settings)
    for number, pairs in enumerate(zip(*paired, strict=True)):
        tally.add([pairs[0][0], *(other for _, other in pairs)], number)
    f1 = {name: Counts.total(counts).f1 for name, counts in tally.counts.items()}
    names = sorted({name for group in tally.values for values in group for name in values})
    links = {}
    for kind in (name.partition(":")[0] for name in f1 if name.endswith(":recognition")):
        sets = tally.labels[kind]
        links[kind] = {
            "anaphor_f1": f1[f"{kind}:recognition"],
            "antecedent_f1": f1.get(f"{kind}:resolution", f1.get("split:lenient")),
            "labels": {
                label: _kappas([[label in said for said in item] for item in sets])
                for label in sorted({label for item in sets for said in item for label in said})
            },
        }
    shared = tally.chains
    sizes = f"annotations:{len(annotations)}|documents:{len(paired[0])}"
    return {
        "signature": f"match:{settings.match}|{sizes}",
        "mention_f1": f1["mentions"],
        "attributes": {
            name: _attribute(
                [[values.get(name, NONE) for values in group] for group in tally.values]
            )
            for name in names
        },
        "antecedents": _kappas(tally.antecedents) if shared else None,
        "alpha": {
            name: chain_alpha(shared, own) if shared else None for name, own in SIMILARITIES.items()
        },
        "links": links,
        "disagreements": [vars(disagreement) for disagreement in tally.disagreements],
    }
