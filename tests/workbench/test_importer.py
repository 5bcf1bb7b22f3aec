from contextlib import closing

import pytest
from support import CONLLU, chains

import antecede
from antecede.formats.folders import PROJECT_FILE
from antecede.workbench.project.importer import Importer
from antecede.workbench.storage.exporting import to_document
from antecede.workbench.storage.rows import START
from antecede.workbench.storage.store import Store


def import_directory(directory, resolver=None, suggest="all"):
    with closing(Store(directory / PROJECT_FILE, writable=True)) as store:
        list(Importer(store, suggest, resolve=resolver).import_files())
        layers = [
            store.load_layer(document_id, START) for document_id, *_ in store.list_documents()
        ]
        return [to_document(layer.text, layer.rows, False, suggestions=True) for layer in layers]


@pytest.mark.parametrize(("suggest", "expected"), [("all", [["Eva", "She"]]), ("markables", [])])
def test_model_output_is_imported_as_suggestions(tmp_path, resolver, suggest, expected):
    (tmp_path / "a.txt").write_text("Eva left. She ran.")
    (document,) = import_directory(tmp_path, resolver, suggest)
    assert chains(document) == expected
    assert [m.attributes["suggested"] for m in document.mentions] == ["mention"] * 2


def test_suggest_none_removes_all_annotation(tmp_path):
    (tmp_path / "a.conllu").write_text(CONLLU)
    (document,) = import_directory(tmp_path, suggest="none")
    assert not document.mentions
    assert not [word for word in document.words if word.empty or "Entity" in (word.misc or "")]


def test_restart_imports_only_new_documents(tmp_path):
    (tmp_path / "a.txt").write_text("Ana: I like your hat. It is red.\nOmar: I made it.\nAna: No!")
    (tmp_path / "README.md").write_text("Not a text to annotate.")
    (first,) = import_directory(tmp_path, suggest="none")
    assert [sentence.speaker for sentence in first.sentences] == ["Ana"] * 3 + ["Omar"] * 2 + [
        "Ana"
    ] * 2
    antecede.write(first, tmp_path / "export.conllu")
    (tmp_path / "a.txt").write_text("Something else.")
    (tmp_path / "b.txt").write_text("This one is new.")
    with pytest.warns(antecede.AntecedeWarning, match="a has changed"):
        assert [d.text for d in import_directory(tmp_path, suggest="none")] == [
            first.text,
            "This one is new.",
        ]


def test_interrupted_import_resumes_with_its_options(tmp_path):
    (tmp_path / "a.conllu").write_text(CONLLU)
    with closing(Store(tmp_path / PROJECT_FILE, writable=True)) as store:
        Importer(store, "none").record_options(resume=False)
        for expected in "none", "all":
            (importer := Importer(store)).record_options(resume=True)
            list(importer.import_files())
            assert importer.suggest == expected


def test_file_name_in_another_normal_form_is_not_imported_twice(tmp_path):
    (tmp_path / "caf\u00e9.txt").write_text("Ana left.")
    import_directory(tmp_path, suggest="none")
    (tmp_path / "caf\u00e9.txt").rename(tmp_path / "cafe\u0301.txt")
    assert len(import_directory(tmp_path, suggest="none")) == 1
