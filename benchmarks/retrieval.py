"""Measure whether rewriting helps to retrieve the answer's sentence or chunk on SQuAD 1.1 dev.

python benchmarks/retrieval.py [--split tuning|test] [--model M] [--cache DIRECTORY] [--bm25-only]

Articles alternate between the two splits. All sentences or chunks of a split form one index. A
question is answered when the top result contains the start of its first answer. The units are the
same spans before and after rewriting, so only their text differs.
"""

import argparse
import json
import os
import re
from bisect import bisect_right
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rewriting_samples import resolve_cached
from sklearn.feature_extraction.text import CountVectorizer

import antecede
from antecede import Document
from antecede.languages import load_language

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
BM25_K1, BM25_B = 1.5, 0.75
CHUNK_WORDS = 100
PRONOUNS = load_language("en").wording.third_person


class Question(NamedTuple):
    text: str
    article: int
    answer_start: int


class Unit(NamedTuple):
    article: int
    start: int
    original: str
    rewritten: str


def load_squad(split: str) -> tuple[list[Document], list[Question]]:
    path = Path(os.environ["ANTECEDE_CORPORA"], "squad", "dev-v1.1.json")
    articles = json.loads(path.read_text("utf-8"))["data"][split == "test" :: 2]
    documents, questions = [], []
    for index, article in enumerate(articles):
        text = ""
        for paragraph in article["paragraphs"]:
            questions += [
                Question(item["question"], index, len(text) + item["answers"][0]["answer_start"])
                for item in paragraph["qas"]
            ]
            text += paragraph["context"] + "\n\n"
        documents.append(Document(text, article["title"], "en"))
    return documents, questions


def list_sentences(documents: list[Document], **options: object) -> list[Unit]:
    units = []
    for index, document in enumerate(documents):
        result = antecede.rewrite(document, **options)
        for sentence in document.sentences:
            start, end = document.words[sentence.start].start, document.words[sentence.end - 1].end
            rewritten = result.text[slice(*result.rewritten_span(start, end))]
            units.append(Unit(index, start, document.text[start:end], rewritten))
    return units


def list_chunks(documents: list[Document], **options: object) -> list[Unit]:
    return [
        Unit(index, chunk.start, document.text[chunk.start : chunk.end], chunk.text)
        for index, document in enumerate(documents)
        for chunk in antecede.rewrite(document, chunk_words=CHUNK_WORDS, **options).chunks
    ]


def score_bm25(queries: list[str], texts: list[str]) -> np.ndarray:
    """Return Okapi BM25 scores, with Lucene's IDF, as (queries, texts)."""
    vectorizer = CountVectorizer(token_pattern=r"\w+", dtype=np.float32)
    counts = vectorizer.fit_transform(texts)
    lengths = np.asarray(counts.sum(axis=1)).ravel()
    frequencies = counts.getnnz(axis=0)
    idf = np.log1p((len(texts) - frequencies + 0.5) / (frequencies + 0.5))
    weights = counts.tocoo()
    norms = BM25_K1 * (1 - BM25_B + BM25_B * lengths / lengths.mean())
    saturation = weights.data * (BM25_K1 + 1) / (weights.data + norms[weights.row])
    weights.data = (idf[weights.col] * saturation).astype(np.float32)
    return vectorizer.transform(queries) @ weights.T.toarray()


class DenseScorer:
    """Cosine similarity of mean-pooled embeddings. Each distinct text is embedded once."""

    def __init__(self) -> None:
        from transformers import AutoModel, AutoTokenizer

        self._tokenizer = AutoTokenizer.from_pretrained(ENCODER)
        self._model = AutoModel.from_pretrained(ENCODER).eval().requires_grad_(False)
        self._embeddings: dict[str, np.ndarray] = {}

    def __call__(self, queries: list[str], texts: list[str]) -> np.ndarray:
        return self._embed(queries) @ self._embed(texts).T

    def _embed(self, texts: list[str]) -> np.ndarray:
        pending = sorted(dict.fromkeys(t for t in texts if t not in self._embeddings), key=len)
        for start in range(0, len(pending), 32):
            batch = pending[start : start + 32]
            inputs = self._tokenizer(
                batch, padding=True, truncation=True, max_length=256, return_tensors="pt"
            )
            states = self._model(**inputs).last_hidden_state
            pooled = (states * inputs["attention_mask"][..., None]).sum(1).numpy()
            pooled /= np.linalg.norm(pooled, axis=1, keepdims=True)
            self._embeddings.update(zip(batch, pooled, strict=True))
        return np.stack([self._embeddings[text] for text in texts])


def find_answer_units(questions: list[Question], units: list[Unit]) -> np.ndarray:
    starts = [(unit.article, unit.start) for unit in units]
    return np.array([bisect_right(starts, (q.article, q.answer_start)) - 1 for q in questions])


def format_gain(before: np.ndarray, after: np.ndarray, articles: np.ndarray) -> str:
    """Format recall@1 before and after, and the gain with a 95% interval over articles."""
    gains = np.bincount(articles, after.astype(float) - before)
    sizes = np.bincount(articles)
    samples = np.random.default_rng(0).integers(len(sizes), size=(2000, len(sizes)))
    low, high = np.percentile(100 * gains[samples].sum(1) / sizes[samples].sum(1), [2.5, 97.5])
    gain = 100 * gains.sum() / sizes.sum()
    return (
        f"{100 * before.mean():.1f} | {100 * after.mean():.1f} | "
        f"{gain:+.1f} ({low:+.1f} to {high:+.1f})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=["tuning", "test"], default="test")
    parser.add_argument("--model", default="fast")
    parser.add_argument("--cache", type=Path, help="a directory for the resolved articles")
    parser.add_argument("--bm25-only", action="store_true")
    parser.add_argument(
        "--options", nargs="+", type=json.loads, default=[{}], help="options of rewrite, as JSON"
    )
    arguments = parser.parse_args()
    documents, questions = load_squad(arguments.split)
    cache_path = arguments.cache and arguments.cache / f"squad-{arguments.split}.jsonl"
    documents = resolve_cached(documents, arguments.model, cache_path)
    scorers: dict[str, Callable[[list[str], list[str]], np.ndarray]] = {"BM25": score_bm25}
    if not arguments.bm25_only:
        scorers["MiniLM"] = DenseScorer()
    queries = [question.text for question in questions]
    articles = np.array([question.article for question in questions])

    @cache
    def retrieve(scorer: str, texts: tuple[str, ...]) -> np.ndarray:
        return scorers[scorer](queries, list(texts)).argmax(axis=1)

    for options in arguments.options:
        sentences, chunks = list_sentences(documents, **options), list_chunks(documents, **options)
        has_pronoun = np.array(
            [not PRONOUNS.isdisjoint(re.findall(r"\w+", s.original.lower())) for s in sentences]
        )[find_answer_units(questions, sentences)]
        print(
            f"\n{options}: {len(documents)} articles, {len(sentences)} sentences, {len(chunks)} "
            f"chunks; {len(questions)} questions, {has_pronoun.sum()} with a pronoun in the "
            "answer's sentence\n\n| retriever | unit | questions | before | after | gain |\n"
            "| --- | --- | --- | --- | --- | --- |"
        )
        for scorer in scorers:
            for unit_name, units in ("sentence", sentences), ("chunk", chunks):
                expected = find_answer_units(questions, units)
                before = retrieve(scorer, tuple(unit.original for unit in units)) == expected
                after = retrieve(scorer, tuple(unit.rewritten for unit in units)) == expected
                for subset, mask in ("pronoun", has_pronoun), ("all", slice(None)):
                    gain = format_gain(before[mask], after[mask], articles[mask])
                    print(f"| {scorer} | {unit_name} | {subset} | {gain} |", flush=True)


if __name__ == "__main__":
    main()
