"""Score `antecede project` against the translations' own annotation.

python benchmarks/projection.py $ANTECEDE_WORK/data dev [--model PATH] [--raw] [--complete]

The keys have no trees, so the scorer takes their heads from our parse of the same text.
"""

import argparse
from pathlib import Path

import antecede
from antecede import Document

PAIRS = {
    "ParCorFull, English to German": ("parcorfull", "parcorfull_de"),
    "corefpro, German to Russian": ("corefpro_de", "corefpro_ru"),
}


def stripped(key: Document, raw: bool) -> Document:
    bare = Document(key.text, key.id, key.language)
    if not raw:
        bare.words, bare.sentences = key.words, key.sentences
        bare.multiword_tokens = key.multiword_tokens
    return bare


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("part", choices=["train", "dev", "test"])
    parser.add_argument("--model", default="multilingual")
    parser.add_argument("--raw", action="store_true", help="withhold the words and sentences")
    parser.add_argument("--complete", action="store_true")
    parser.add_argument("--threads", type=int)
    arguments = parser.parse_args()
    print("| data | documents | mentions carried | links carried | CoNLL F1, head | exact |")
    for name, files in PAIRS.items():
        sources, key = (
            antecede.read(arguments.data / f"{f}-{arguments.part}.jsonl") for f in files
        )
        translated = {document.id for document in key}
        results = antecede.project(
            [document for document in sources if document.id in translated],
            [stripped(document, arguments.raw) for document in key],
            arguments.model,
            complete=arguments.complete,
            threads=arguments.threads,
        )
        counts = [
            (len(r.mentions), len(r.source.mentions), len(r.document.links), len(r.source.links))
            for r in results
        ]
        totals = [*map(sum, zip(*counts, strict=True))]
        carried = [f"{totals[n]} of {totals[n + 1]}" for n in (0, 2)]
        response = [result.document for result in results]
        scores = [f"{antecede.score(key, response, m).conll:.1f}" for m in ("head", "exact")]
        print(f"| {name} | {len(key)} |", " | ".join(carried + scores), "|")


if __name__ == "__main__":
    main()
