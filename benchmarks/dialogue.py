"""Score quotations, speakers, *I*, *you* and character names on PDNC, from raw text.

python benchmarks/dialogue.py [--part dev|test] [--model fast] [--whole] [--novels NAME...]
python benchmarks/dialogue.py --coreference gum-dev litbank-dev
"""

import argparse
import re
import sys
import time
from bisect import bisect_right
from collections import Counter, defaultdict
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "recipes"))

from scorers import pdnc
from scorers.cache import WORK_DIRECTORY, load_unrefined, strip_annotation

import antecede
from antecede import Document, Quotation
from antecede.languages import load_language
from antecede.resolvers.dialogue import resolve_dialogue
from antecede.resolvers.options import THRESHOLD

Outcomes = dict[str, list[float]]
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]e|[Mm]y|myself)\b")
_SECOND_PERSON = "you", "your", "yours", "yourself"


def score_entities(novel: pdnc.Novel, document: Document, suffix: str) -> Outcomes:
    """Score the pronouns inside quotations, and the names by B-cubed."""
    characters, index = pdnc.map_entities(novel, document), pdnc.MentionIndex(document)
    outcomes: Outcomes = defaultdict(list)

    def get_character(span: tuple[int, int]) -> str | None:
        mention = index.find_mention(span)
        return mention and characters.get(mention.entity_object)

    for gold in novel.quotations:
        for span in gold.spans:
            for match in _FIRST_PERSON.finditer(novel.text, *span):
                outcomes[f"I{suffix}"].append(get_character(match.span()) == gold.speaker)
        for span, referents in gold.mentions.items():
            if novel.text[slice(*span)].lower() in _SECOND_PERSON and len(referents) == 1:
                outcomes[f"you{suffix}"].append(get_character(span) == referents[0])
    pairs = [
        (character, mention.entity if (mention := index.find_mention(span)) else span)
        for span, character in pdnc.find_name_occurrences(novel).items()
    ]
    shared = Counter(pairs)
    for side, measure in enumerate(("recall", "precision")):
        sizes = Counter(pair[side] for pair in pairs)
        outcomes[f"names, B3 {measure}{suffix}"] = [shared[p] / sizes[p[side]] for p in pairs]
    return outcomes


def match_quotations(novel: pdnc.Novel, document: Document) -> list[Quotation | None]:
    """Return the outermost quotation around the middle of each gold quotation's first part."""
    outermost: list[Quotation] = []
    for quotation in document.quotations:
        if not outermost or quotation.start >= outermost[-1].end:
            outermost.append(quotation)
    matches = []
    for gold in novel.quotations:
        middle = sum(gold.spans[0]) // 2
        position = bisect_right(outermost, middle, key=lambda quotation: quotation.start) - 1
        is_match = position >= 0 and middle < outermost[position].end
        matches.append(outermost[position] if is_match else None)
    return matches


def score_quotations(novel: pdnc.Novel, document: Document) -> Outcomes:
    characters = pdnc.map_entities(novel, document)
    outcomes: Outcomes = defaultdict(list)
    for gold, quotation in zip(novel.quotations, match_quotations(novel, document), strict=True):
        is_correct = bool(quotation) and characters.get(quotation.speaker) == gold.speaker
        outcomes["detection recall"].append(bool(quotation))
        outcomes["speaker"].append(is_correct)
        if gold.kind != "nan":
            outcomes[f"speaker, {gold.kind}"].append(is_correct)
        if quotation and quotation.speaker:
            outcomes[f"speaker, confidence {'≥' if quotation.confidence >= 0.8 else '<'} 0.8"] += [
                is_correct
            ]
        if gold.addressees:
            addressee = quotation and quotation.addressee
            outcomes["addressee recall"].append(characters.get(addressee) in gold.addressees)
            if addressee:
                outcomes["addressee precision"].append(outcomes["addressee recall"][-1])
    is_gold = bytearray(len(novel.text))
    for start, end in (span for gold in novel.quotations for span in gold.spans):
        is_gold[start:end] = b"\1" * (end - start)
    outcomes["detection precision"] = [any(is_gold[q.start : q.end]) for q in document.quotations]
    return outcomes


def print_coreference_scores(corpus: str, model: str) -> None:
    """Print CoNLL F1 (head match, no singletons) before and after `resolve_dialogue`."""
    keys = antecede.read(WORK_DIRECTORY / "data" / f"{corpus}.jsonl")
    responses = load_unrefined(corpus, model, "en", lambda: list(map(strip_annotation, keys)))
    before = antecede.score(keys, responses).conll
    for response in responses:
        resolve_dialogue(response, load_language("en"), THRESHOLD)
    print(f"| {corpus} | {before:.2f} | {antecede.score(keys, responses).conll:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=("train", "dev", "test"), default="dev")
    parser.add_argument("--model", default="fast")
    parser.add_argument("--whole", action="store_true", help="whole novels, not excerpts")
    parser.add_argument("--novels", nargs="+")
    parser.add_argument("--coreference", nargs="+", metavar="CORPUS")
    arguments = parser.parse_args()
    if arguments.coreference:
        for corpus in arguments.coreference:
            print_coreference_scores(corpus, arguments.model)
        return
    results, seconds, word_count = {}, 0.0, 0
    for name in arguments.novels or pdnc.list_novels(arguments.part):
        novel = pdnc.read_novel(name, None if arguments.whole else pdnc.EXCERPT_WORDS)
        document = pdnc.resolve_novel(novel, arguments.model, "-whole" * arguments.whole)
        results[name] = score_entities(novel, document, " (unrefined)")
        start = time.process_time()
        resolve_dialogue(document, load_language("en"), THRESHOLD)
        seconds += time.process_time() - start
        word_count += len(novel.text.split())
        results[name] |= score_entities(novel, document, "") | score_quotations(novel, document)
    print(f"{word_count} words, refined in {seconds:.1f} CPU seconds")
    print("| measure | cases | all |", " | ".join(results), "|")
    for measure in sorted({measure for outcomes in results.values() for measure in outcomes}):
        columns = [outcomes.get(measure, []) for outcomes in results.values()]
        pooled = [value for column in columns for value in column]
        cells = (f"{100 * sum(c) / len(c):.1f}" if c else "–" for c in (pooled, *columns))
        print(f"| {measure} | {len(pooled)} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
