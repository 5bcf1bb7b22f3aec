"""The examples in the docs work."""

import re
import shlex
import shutil
import warnings
from pathlib import Path

import pyarrow.parquet
import pytest
from support import ROOT, STORY, chains

import antecede
from antecede import Document
from antecede.training.recipe import read_recipe


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


# These serve until stopped, train for minutes, change the cache, or need a cluster or a corpus.
NOT_RUN = re.compile(
    r"^antecede (serve|annotate|train|finetune|models (get|remove))|--ray|runs/mine/model"
    r"|experiments/|texts@gold|agree texts/|harvest texts/|de-ru-corefpro|phrase_scheme|gumbridge"
    r"|parcorfull|de\.mmax"
)
ANNOTATED = """key.conllu response.conllu a.conllu b.conllu ours.conllu theirs.conllu gold.conllu
parsed.conllu trees.conllu train.conllu test.conllu  en.key en.out de.key
de.out key/a.conllu corpus/a.conllu gum/dep/a.conllu gum-dev/a.conllu
annotator_1/a.conllu annotator_2/a.conllu key.conll response.json response.jsonl resolved.json
Pear_Stories/MMAX/"""
TEXTS = {
    "story.txt texts/a.txt notes/a.txt report.md": STORY,
    "german.txt de.txt": "Anna kaufte ein Fahrrad. Sie mag es sehr.",
    "racconto.txt italian/a.txt": "Anna ha comprato una bicicletta. Le piace molto.",
    "rasskaz.txt": "Анна купила велосипед. Он ей очень нравится.",
    "conto.txt": "A Ana comprou uma bicicleta. Ela gosta dela.",
    "tickets.jsonl": '{"id": 1, "body": "Ana left, and she ran."}\n',
    "tickets.csv": 'id,body\n1,"Ana left, and she ran."\n',
}
PAGES = ["README.md", *sorted(f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md"))]


def download_for(page, request):
    if page in ("README.md", "docs/languages.md", "docs/projecting.md"):
        request.getfixturevalue("multilingual")


def commands(page):
    lines = "".join(examples(page, "(?:sh|console)")).splitlines()
    return [line for line in lines if line.startswith("antecede ") and not NOT_RUN.search(line)]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """The files that the examples name."""
    folder = shutil.copytree(ROOT / "examples", tmp_path_factory.mktemp("docs") / "examples").parent
    document = antecede.resolve(Document(STORY, "a", metadata={"genre": "news"}), scheme="gum")
    formats = {".conll": "conll2012", ".json": "json", ".jsonl": "json"}
    for name in ANNOTATED.split():
        format = "mmax2" if name[-1] == "/" else formats.get(Path(name).suffix, "conllu")
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with warnings.catch_warnings(action="ignore"):
            antecede.write(document, f"{folder}/{name}", format)
    (folder / "gold").mkdir()
    for name in "english.conllu", "en.conllu", "gold/a.conllu":
        source = Document("Anna bought a bike. She likes it a lot.", "a")
        antecede.write(antecede.resolve(source), folder / name)
    for names, text in TEXTS.items():
        for path in (folder / name for name in names.split()):
            path.parent.mkdir(exist_ok=True)
            path.write_text(text, "utf-8")
    pyarrow.parquet.write_table(pyarrow.table({"text": [STORY]}), folder / "pages.parquet")
    (folder / "mine.toml").write_text(examples("docs/experiments.md", "toml")[0])
    return folder


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)])
def test_commands(page, files, run, tmp_path, request):
    download_for(page, request)
    shutil.copytree(files, tmp_path, dirs_exist_ok=True)
    for line in commands(page):
        result = run(*shlex.split(line, comments=True)[1:])
        # A corpus in our own convention has faults in another.
        assert result.code == 0 or (" validate " in line and not result.err), (line, result.err)


@pytest.mark.parametrize(
    ("page", "printed"),
    [
        ("README.md", "['Ana', 'She']"),
        ("docs/python.md", "['Ana', 'She']"),
        ("docs/integrations.md", "Ana Silva bought a car in June. 39 Staff"),
        ("docs/entities.md", "IBM vendor V-17"),
        ("docs/documents.md", "> Omar Haddad cannot pay Maria Okafor's invoice."),
        ("docs/anaphora.md", "bridging The roof ['a house']"),
        ("docs/rewriting.md", "The dog barked.\n[('It', 'The dog')]\n(14, 16)"),
        ("docs/projecting.md", "['Ana', 'Sie']"),
    ],
)
def test_python(page, printed, tmp_path, monkeypatch, capsys, request):
    download_for(page, request)
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", "examples")
    exec("".join(examples(page, "python")), {})
    assert printed in capsys.readouterr().out


def test_files(tmp_path):
    for name, page, language in [
        ("a.json", "docs/formats.md", "json"),
        ("scheme.toml", "docs/schemes.md", "toml"),
        ("recipe.toml", "docs/training.md", "toml"),
    ]:
        (tmp_path / name).write_text(max(examples(page, language), key=len))
    for name in "dev.conllu", "train.conllu", "other.conll":
        (tmp_path / name).touch()
    assert chains(antecede.read(tmp_path / "a.json")[0]) == [["Ana", "her"]]
    assert "part/necessary" in antecede.load_scheme(tmp_path / "scheme.toml").relations["bridging"]
    assert read_recipe(tmp_path / "recipe.toml").corpus[1].during == (0, 0.5)
