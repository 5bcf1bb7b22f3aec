"""Score a model on GUM, from gold words and from raw text.

python benchmarks/accuracy.py $ANTECEDE_WORK/data/gum-dev.jsonl [--model PATH]
"""

import argparse

from inputs import words_only

import antecede
from antecede import Document
from antecede.evaluation.syntax import score_syntax


def inputs(key: list[Document]) -> dict[str, list[Document]]:
    return {
        "CoNLL-U: gold words, sentences, trees, speakers": key,
        "gold words, sentences and speakers; our trees": [words_only(d, True) for d in key],
        "raw text with paragraph breaks; no speakers": [Document(d.text, d.id) for d in key],
        "raw text on one line; no speakers": [
            Document(" ".join(d.text.split()), d.id) for d in key
        ],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("key")
    parser.add_argument("--model", default="fast")
    arguments = parser.parse_args()
    key = antecede.read(arguments.key)
    resolver = antecede.load(arguments.model)
    layers = ["words", "sentences", "upos", "feats", "lemmas", "las"]
    print("| input | head, no singletons | exact, singletons |", " | ".join(layers), "|")
    for name, documents in inputs(key).items():
        response = list(resolver.pipe(documents))
        syntax = score_syntax(key, response)
        figures = [
            antecede.score(key, response).conll,
            antecede.score(key, response, "exact", singletons=True).conll,
            *(syntax[layer].f1 for layer in layers),
        ]
        print(f"| {name} |", " | ".join(f"{figure:.2f}" for figure in figures), "|")


if __name__ == "__main__":
    main()
