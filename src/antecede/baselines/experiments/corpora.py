"""Read an experiment's corpora, and parse the documents that have no trees."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from glob import escape, glob
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from random import Random

from antecede import formats
from antecede.baselines.experiments.config import Experiment, PathPatterns, SystemConfig
from antecede.baselines.experiments.standoff import join_standoff
from antecede.document import Document, Word
from antecede.document.words import tree_head
from antecede.errors import AntecedeError
from antecede.languages.detection import find_language
from antecede.resolvers.base import Resolver, is_parsed
from antecede.resolvers.neural.config import CONFIG_FILE, list_shipped_models
from antecede.schemes.conventions.spans import close_gaps

ResolverFactory = Callable[..., Resolver]
"""`antecede.load`, which is injected because its layer is above this one."""


class CorpusLoader:
    def __init__(
        self,
        experiment: Experiment,
        cache_directory: Path,
        load_resolver: ResolverFactory,
        log: Callable[[str], None],
    ) -> None:
        self._experiment, self._cache_directory = experiment, cache_directory
        self._load_resolver, self._log = load_resolver, log
        self._splits: dict[str, list[Document]] = {}

    def expand_paths(self, patterns: PathPatterns) -> list[Path]:
        """Expand variables and wildcards, relative to the directory of the experiment file."""
        paths = []
        for pattern in [patterns] if isinstance(patterns, str) else patterns:
            expanded = os.path.expanduser(os.path.expandvars(pattern))
            if unset := re.search(r"\$\{?(\w+)", expanded):
                self._experiment.raise_error(f"set the environment variable {unset[1]}", unset[1])
            directory = self._experiment.path.parent
            wildcards = os.path.join(escape(str(directory)), expanded)
            path = directory / expanded
            matches = [str(path)] if path.exists() else sorted(glob(wildcards, recursive=True))
            if not matches:
                self._experiment.raise_error(f"{path} does not exist", pattern)
            paths += [Path(name).resolve() for name in matches]
        return paths

    def locate_model(self, name: str) -> str:
        """Return the path `name` relative to the experiment file if it exists, else `name`."""
        path = self._experiment.path.parent / os.path.expanduser(os.path.expandvars(name))
        return str(path) if path.exists() else name

    def locate_vectors(self, name: str) -> Path:
        """Return the directory of the shipped model `name`, or else the path that it matches."""
        return list_shipped_models().get(name) or self.expand_paths(name)[0]

    def load_split(self, config: SystemConfig, split: str, scored: bool) -> list[Document]:
        """Files that `dev` or `test` matches are excluded from `train`."""
        paths = self.expand_paths(getattr(config, split))
        if split == "train":
            held_out = {*self.expand_paths(config.dev), *self.expand_paths(config.test)}
            paths = [path for path in paths if path not in held_out]
        max_words = config.most_words if split == "train" else config.most_scored_words
        reparse, standoff = config.reparse and scored, self.expand_paths(config.standoff)
        preprocessing = config.language, config.parser, config.discontinuous
        if (
            cache_key := repr((paths, max_words, reparse, standoff, preprocessing))
        ) not in self._splits:
            documents = [document for path in paths for document in formats.read(path)]
            documents = join_standoff(documents, standoff) if standoff and documents else documents
            if not (documents := _sample_documents([d for d in documents if d.words], max_words)):
                hint = (
                    "files that are not in dev or test"
                    if split == "train"
                    else "files, or use --folds"
                )
                self._experiment.raise_error(
                    f"{split} has no annotated documents; give it {hint}", split
                )
            for document in documents:
                language = config.language or document.language
                code = find_language(language, document.text).code
                document.language = code
                if not config.discontinuous:
                    close_gaps(document)
            self._parse_documents(
                [d for d in documents if reparse or not is_parsed(d)], config.parser
            )
            self._splits[cache_key] = documents
        return self._splits[cache_key]

    def _parse_documents(self, documents: list[Document], parser: str) -> None:
        if not documents:
            return
        tokenized = [_strip_tags(document) for document in documents]
        words = [(d.language, d.text, d.words, d.sentences) for d in tokenized]
        parser = self.locate_model(parser)
        cache_key = version("antecede"), _hash_model_files(parser), words
        digest = sha256(ascii(cache_key).encode()).hexdigest()
        if not (path := self._cache_directory / f"{digest[:20]}.jsonl").exists():
            self._log(f"parsing {sum(len(document.words) for document in tokenized):,} words")
            resolver = self._load_resolver(parser, parse_only=True, keep_zeros=True)
            formats.write(resolver.pipe(tokenized), path)
        parsed = formats.read(path)
        if [len(d.words) for d in parsed] != [len(d.words) for d in documents]:
            raise AntecedeError("this cached parse does not match its corpus; delete it", path)
        for document, parse in zip(documents, parsed, strict=True):
            document.words, document.sentences = parse.words, parse.sentences
            for mention in document.mentions:
                if not mention.head_stated:
                    mention.head = tree_head(parse.words, mention.words)
                elif mention.minimal and mention.head in mention.minimal:
                    mention.head = tree_head(parse.words, mention.minimal[::-1])


def _hash_model_files(model: str) -> list[str]:
    """Hash the files of a neural model. Any other `model`, such as `auto`, uses shipped ones."""
    shipped = list_shipped_models()
    directory = shipped.get(model, Path(model))
    is_neural = (directory / CONFIG_FILE).is_file()
    directories = [directory] if is_neural else shipped.values()
    paths = sorted(path for parent in directories for path in parent.iterdir() if path.is_file())
    return [sha256(path.read_bytes()).hexdigest() for path in paths]


def _strip_tags(document: Document) -> Document:
    words = [Word(w.form, w.start, w.end, empty=w.empty) for w in document.words]
    return replace(strip_annotation(document), words=words)


def strip_annotation(document: Document) -> Document:
    """Return a copy without annotation, which shares the words and sentences."""
    return replace(document, mentions=[], entities=[], links=[], metadata={}, extra={})


def _sample_documents(documents: list[Document], max_words: int | None) -> list[Document]:
    """Sample whole documents deterministically: up to `max_words`, but at least one document."""
    if max_words is None:
        return documents
    sampled: set[Document] = set()
    for document in Random(0).sample(documents, len(documents)):
        if len(document.words) <= max_words or not sampled:
            sampled.add(document)
            max_words -= len(document.words)
    return [document for document in documents if document in sampled]
