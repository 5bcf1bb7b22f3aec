"""Train the scorers of split antecedents.

python recipes/train_groups.py [--multilingual-output MODEL_DIRECTORY/groups.json]

The default weights see only data that permits commercial use. RuCoCo does not, so the weights that
see it are written beside the multilingual model.
"""

import argparse
from pathlib import Path

import numpy as np
from prepare import NON_COMMERCIAL
from scipy.optimize import minimize
from scorers import pdnc
from scorers.fitting import Group, fit_scorer, write_scorers
from scorers.group_data import GroupExample, load_corpus_examples, load_novel_example

from antecede.resolvers.groups import DEFAULT_WEIGHTS_PATH
from antecede.resolvers.groups.features import GroupFeatureExtractor
from antecede.resolvers.groups.ranking import (
    MIN_ANAPHOR_PROBABILITY,
    NULL_ROW,
    build_set_rows,
    iter_proposals,
)
from antecede.resolvers.scorer import Scorer, ScorerFile

OPEN_DATA = "GUM's open documents (Zeldes et al.); PDNC (Vishnubhotla, Hammond, Hirst)"
_CALIBRATION_PRIOR = {"bias": 0, "quoted": 0, "log_odds": 1}


def fit_scorers(examples: list[GroupExample]) -> dict[str, Scorer]:
    """The network's own links are no feature here, because it was trained on the same texts."""
    cases = []
    for example in examples:
        extractor = GroupFeatureExtractor(example.document, example.language)
        for anaphor in extractor.iter_anaphors():
            features = extractor.extract_anaphor_features(anaphor)
            if "quoted" in features or not example.only_quotations:
                cases.append((example, extractor, anaphor, features))
    gate_groups: list[Group] = []
    member_groups: list[Group] = []
    for example, extractor, anaphor, features in cases:
        is_anaphor = anaphor in example.groups
        gate_groups += [([features, NULL_ROW], [is_anaphor, not is_anaphor])] * example.weight
        rows = extractor.extract_member_features(anaphor, features) if is_anaphor else {}
        for member in rows:  # one group for each member, so that all of them must rank high
            if example.is_member(anaphor, member):
                group = list(rows.values()), [other is member for other in rows]
                member_groups += [group] * example.weight
    scorers = {"anaphor": fit_scorer(gate_groups, 8), "member": fit_scorer(member_groups, l2=3e-3)}
    gates = scorers["anaphor"].compute_probabilities([[case[3], NULL_ROW] for case in cases])
    set_groups: list[Group] = []
    for (example, extractor, anaphor, features), (gate, _) in zip(cases, gates, strict=True):
        if gate >= MIN_ANAPHOR_PROBABILITY:
            sets = build_set_rows(extractor, scorers["member"], anaphor, features)
            labels = [example.is_group(anaphor, members) for members in sets]
            labels[-1] = not any(labels[:-1])
            set_groups += [(list(sets.values()), labels)] * example.weight
    print(f"{len(cases)} plural mentions, {sum(c[2] in c[0].groups for c in cases)} anaphors")
    return scorers | {"set": fit_scorer(set_groups, step_count=900)}


def fit_calibration(examples: list[GroupExample], scorers: dict[str, Scorer]) -> dict[str, float]:
    """Fit the probability that a whole set is correct, with a Gaussian prior on the weights."""
    rows, labels = [], []
    for example in examples:
        extractor = GroupFeatureExtractor(example.document, example.language)
        for proposal in iter_proposals(extractor, scorers):
            if proposal.evidence["quoted"] or not example.only_quotations:
                rows.append([proposal.evidence[name] for name in _CALIBRATION_PRIOR])
                labels.append(example.is_group(proposal.anaphor, proposal.members))
    inputs, signs = np.array(rows), np.where(labels, 1, -1)
    prior = np.array(list(_CALIBRATION_PRIOR.values()))

    def compute_loss(weights: np.ndarray) -> float:
        return (
            np.logaddexp(0, -signs * (inputs @ weights)).sum() + ((weights - prior) ** 2).sum() / 8
        )

    weights = minimize(compute_loss, prior).x.round(3).tolist()
    print(f"calibration: {sum(labels)} of {len(labels)} proposals are correct; {weights}")
    return dict(zip(_CALIBRATION_PRIOR, weights, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--multilingual-output", type=Path)
    output_path = parser.parse_args().multilingual_output
    examples = load_corpus_examples("gum-open", "fast")
    novels = [load_novel_example(name, "fast") for name in pdnc.list_novels("train")]
    scorers = fit_scorers(examples + novels)
    dev = [e for name in ("gum", "arrau") for e in load_corpus_examples(f"{name}-dev", "fast")]
    dev = [example for example in dev if not NON_COMMERCIAL.match(example.document.id)]
    dev += [load_novel_example(name, "fast") for name in pdnc.list_novels("dev")]
    calibration = fit_calibration(dev, scorers)
    write_scorers(DEFAULT_WEIGHTS_PATH, ScorerFile("CC BY-SA 4.0", OPEN_DATA, scorers, calibration))
    if output_path:
        scorers = fit_scorers(
            examples + load_corpus_examples("rucoco-train", "multilingual") + novels[:3]
        )
        calibration = fit_calibration(load_corpus_examples("rucoco-dev", "multilingual"), scorers)
        data = f"RuCoCo (Dobrovolskii, Michurina, Ivoylova); {OPEN_DATA}"
        write_scorers(output_path, ScorerFile("CC BY-NC-SA 4.0", data, scorers, calibration))


if __name__ == "__main__":
    main()
