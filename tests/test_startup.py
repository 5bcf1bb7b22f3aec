"""Start-up imports only what the command needs, and the lazy packages keep their names."""

import ast
import inspect
import subprocess
import sys

import pytest
from support import ROOT

import antecede
from antecede import rewriting

EXTRAS = {
    *("torch", "transformers", "onnx", "scipy", "sklearn", "pandas", "pyarrow", "matplotlib"),
    *("fastapi", "uvicorn", "ray", "spacy", "lxml", "huggingface_hub", "jinja2", "rich"),
    *("fasttext", "py3langid", "sqlite3", "multiprocessing", "xml"),
}
OTHER_FEATURES = {
    f"antecede.{name}"
    for name in (
        *("evaluation", "reports", "projection", "training", "baselines", "workbench", "server"),
        *("cli.score", "formats.conllu", "resolvers.rules", "rewriting.rewriter"),
    )
}
MODEL_LIBRARIES = {"numpy", "onnxruntime", "tokenizers"}


def list_imported_modules(code, *arguments):
    setup = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"
    command = [sys.executable, "-c", f"{setup}\n{code}", *arguments]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    return set(result.stderr.split())


@pytest.mark.parametrize(
    ("arguments", "forbidden_modules"),
    [
        (["resolve", ROOT / "examples" / "lighthouse.txt"], EXTRAS | OTHER_FEATURES),
        (["schemes"], EXTRAS | OTHER_FEATURES | MODEL_LIBRARIES | {"antecede.pipeline"}),
    ],
)
def test_command_imports_no_unneeded_module(arguments, forbidden_modules):
    modules = list_imported_modules("from antecede.cli import main; main()", *arguments)
    assert f"antecede.cli.{arguments[0]}" in modules
    assert not modules & forbidden_modules


def test_package_import_defers_every_submodule():
    modules = list_imported_modules("import antecede")
    assert {name for name in modules if name.startswith("antecede.")} == {"antecede.lazy"}


def test_submodule_is_an_attribute_without_its_own_import():
    assert "antecede.formats" in list_imported_modules("import antecede; antecede.formats.Format")


@pytest.mark.parametrize("package", [antecede, rewriting])
def test_lazy_names_match_those_for_type_checkers(package):
    declared_modules = {
        alias.name: node.module
        for node in ast.walk(ast.parse(inspect.getsource(package)))
        if isinstance(node, ast.ImportFrom) and node.col_offset
        for alias in node.names
    }
    assert set(package.__all__) == set(declared_modules) <= set(dir(package))
    for name, module in declared_modules.items():
        assert getattr(package, name) is getattr(sys.modules[module], name)
    assert not hasattr(package, "missing")
