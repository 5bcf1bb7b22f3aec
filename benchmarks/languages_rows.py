"""What languages.py resolves, and which figures it prints for each corpus."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import languages_counts as counting
from anaphora import Table

import antecede
from antecede import Document
from antecede.document.scheme import Conventions, Scheme
from antecede.evaluation import Match
from antecede.evaluation.counts import Counts

Measure = Callable[[Document, Document], dict[str, Counts]]


@dataclass(frozen=True, eq=False)
class Run:
    language: str
    corpus: str
    rows: dict[str, str]
    """Each row's title and metric."""
    scheme: str | Scheme | None = None
    measures: tuple[Measure, ...] = ()
    given: Literal["text", "words", "mentions"] = "words"
    match: Match | None = "head"
    """For the scorer's own metrics; None where no row has one."""
    upstream_file: str | None = None
    """The test file below the corpora directory, if the key is not a prepared split."""
    prepared_corpus: str | None = None
    """Where the documents of `upstream_file` are found in prepared form, in any split."""

    def options(self) -> dict[str, Any]:
        scheme = antecede.load_scheme(self.scheme) if isinstance(self.scheme, str) else self.scheme
        # Trees do not depend on the entities, and asking for this kind alone skips them.
        kinds = "connective" if self.measures == (counting.syntax,) else None
        return {"scheme": scheme, "gold_mentions": self.given == "mentions", "kinds": kinds}

    def count(self, key: list[Document], response: list[Document]) -> Table:
        table: Table = [{} for _ in key]
        if self.match:
            for document in *key, *response:
                counting.state_dependencies(document)
            table = antecede.score(key, response, self.match).counts
        for counts, *pair in zip(table, key, response, strict=True):
            for measure in self.measures:
                counts |= measure(*pair)
        return table


CONLL = {"CoNLL F1": "conll"}
ZEROS = {"zero detection, by governor and role": "zeros", "zero anaphora score": "zero"}
SPLIT = {"split antecedents, lenient": "split:lenient"}
CONNECTIVES = {
    "connective detection": "connective:recognition",
    "connective, with first argument's head": "connective:resolution",
}
AMBIGUOUS = {
    "*damit* and its class: connective or nominal": "accuracy:reading",
    "those that are connectives": "accuracy:reading:connective",
    "those that are nominal": "accuracy:reading:nominal",
    "those that are nominal, with antecedent": "accuracy:nominal",
}
RUCOCO = {
    "CoNLL F1, exact match": "conll",
    "split antecedents, lenient, exact match": "split:lenient",
    "the same, only links that point back": "backward:lenient",
}
TYPES = "pronoun", "possessive", "reflexive", "clitic", "zero", "relative", "demonstrative"
LABELLED = {"anaphors found": "accuracy:found", "antecedent accuracy": "accuracy:all"} | {
    f"antecedent accuracy: {kind}": f"accuracy:{kind}" for kind in TYPES
}
TREEBANKS = (
    "cs_fictree", "cs_pud", "de_gsd", "de_pud", "eu_bdt", "it_isdt", "it_markit", "it_partut",
    "pl_pdb", "ru_gsd", "ru_taiga", "ta_ttb", "ta_mwtt",
)  # fmt: skip
TEST_TREEBANKS = {
    "ca_ancora": "full-treebanks/UD_Catalan-AnCora/ca_ancora-ud-dev.conllu",
    "es_ancora": "es-ancora-corefud-dev/es_ancora-corefud-dev.conllu",
    "fr_gsd": "full-treebanks/UD_French-GSD/fr_gsd-ud-test.conllu",
    "hu_szeged": "full-treebanks/UD_Hungarian-Szeged/hu_szeged-ud-test.conllu",
    "nl_alpino": "full-treebanks/UD_Dutch-Alpino/nl_alpino-ud-test.conllu",
    "no_bokmaal": "full-treebanks/UD_Norwegian-Bokmaal/no_bokmaal-ud-test.conllu",
    "pt_bosque": "full-treebanks/UD_Portuguese-Bosque/pt_bosque-ud-test.conllu",
}
TREES = {"LAS": "las", "word F1": "words"}
EPEC = Scheme("epec", conventions=Conventions(learned="epec"))


def kind(name: str) -> dict[str, str]:
    return {f"{name} {step}": f"{name}:{step}" for step in ("recognition", "resolution")}


RUNS = [
    Run("ru", "rucoco", RUCOCO, "rucoco", (counting.backward_splits,), "text", "exact"),
    Run("ru", "rucor", CONLL | {"RU-EVAL's pronoun F": "pronouns"}, "rucor", (counting.ru_eval,)),
    Run("de", "pcc", CONLL | CONNECTIVES | AMBIGUOUS, "pcc", (counting.ambiguous_adverbs,)),
    Run("de", "corefpro", CONLL | kind("bridging") | kind("near-identity"), "corefpro"),
    Run("de", "parcorfull_de", CONLL | kind("deixis"), "parcorfull", (counting.judged_links,)),
    Run("it", "luna", CONNECTIVES),
    *(Run(code, f"tedmdb_{code}", CONNECTIVES) for code in ("de", "pl", "ru")),
    Run("cs", "pdt_umr", CONLL | ZEROS, "pdt-umr", (counting.zeros,)),
    Run("es", "ancora", CONLL | ZEROS | SPLIT, "ancora", (counting.zeros,)),
    *(
        Run(
            code,
            f"{corpus}_full",
            CONLL | ZEROS | SPLIT,
            "ancora",
            (counting.zeros,),
            upstream_file=TEST_TREEBANKS[f"{code}_ancora"],
            prepared_corpus=corpus,
        )
        for code, corpus in (("es", "ancora"), ("ca", "ancora_ca"))
    ),
    Run("hu", "korkor", CONLL | ZEROS, "korkor", (counting.zeros,)),
    Run("no", "narc", CONLL | kind("bridging") | SPLIT, "narc"),
    Run("fr", "democrat", CONLL, "democrat"),
    Run("nl", "openboek", CONLL, "openboek"),
    Run("eu", "epec", {"pair accuracy": "accuracy:pair"}, EPEC, (counting.pair,), "mentions", None),
    *(
        Run(name[:2], f"labelled_{name}", LABELLED, None, (counting.labelled,), "text", None)
        for name in ("it", "pl", "ta", "ta_seen")
    ),
    *(
        Run(name[:2], f"ud_{name}", TREES, None, (counting.syntax,), "text", None)
        for name in TREEBANKS
    ),
    *(
        Run(name[:2], f"ud_{name}", TREES, None, (counting.syntax,), "text", None, path)
        for name, path in TEST_TREEBANKS.items()
    ),
]
