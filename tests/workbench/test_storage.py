import sqlite3
from contextlib import closing
from pathlib import Path, PurePosixPath, PureWindowsPath
from urllib.parse import unquote, urlsplit

import pytest
from support import CONLLU, chains, every_kind

import antecede
from antecede import AntecedeError, AntecedeWarning
from antecede.formats import render
from antecede.formats.folders import PROJECT_FILE
from antecede.workbench.storage import database
from antecede.workbench.storage.store import Store


@pytest.fixture
def execute_on_version_1(tmp_path):
    """Create a project of format version 1, and return a function that runs SQL on it."""

    def execute(script):
        with closing(sqlite3.connect(tmp_path / PROJECT_FILE)) as connection:
            connection.executescript(script)

    execute(Path(__file__).with_name("workbench-1.sql").read_text("utf-8"))
    return execute


def test_version_1_opens_with_all_its_data(execute_on_version_1, tmp_path):
    (gold,), (ana,) = map(antecede.read, [tmp_path, f"{tmp_path}@ana"])
    assert [(m.text, m.attributes) for m in gold.mentions] == [("Ana", {"type": "person"})]
    assert chains(ana) == [["Ana", "dammelo"], ["Il tetto", "dammelo"]]
    assert [word.form for word in ana.words[-4:]] == ["_", "da", "me", "lo"]
    assert [(x.anaphor.text, x.antecedents[0].text) for x in ana.links] == [
        ("Il tetto", "una casa")
    ]
    assert ana.mentions[-1].alternative.antecedents[0].text == "una casa"
    assert (ana.language, ana.metadata, ana.entities[0].label) == ("it", {"comment": "done"}, "e7")
    with closing(Store(tmp_path / PROJECT_FILE, writable=True)) as store:
        assert store.get_scheme().relations == {"bridging": {"part": ""}}
        assert (
            store.find_history_entry(store.load_layer(1, "omar"), "redo").after["m2.0"].state
            == "open"
        )
    assert [path.name for path in tmp_path.iterdir()] == [PROJECT_FILE]


def test_default_layer_selection(execute_on_version_1, tmp_path):
    with pytest.raises(AntecedeError, match="there are: gold, ana, omar"):
        antecede.read(f"{tmp_path}@eva")
    execute_on_version_1("DELETE FROM layers WHERE layer = 'gold'")
    with pytest.raises(AntecedeError, match="several annotators and no gold layer; name a layer"):
        antecede.read(tmp_path)
    execute_on_version_1("DELETE FROM layers WHERE layer = 'ana'")
    with pytest.warns(AntecedeWarning) as caught:
        assert len(antecede.read(tmp_path)[0].mentions) == 1
    assert "2 suggestions that nobody confirmed" in str(caught[0].message)


def test_commands_read_a_project(execute_on_version_1, run):
    assert "Entity=(" in run("convert", ".", "--to", "conllu").out
    assert "mention F1" in run("agree", ".@ana", f"{PROJECT_FILE}@gold").out


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("PRAGMA user_version = 99", "upgrade antecede"),
        ("PRAGMA application_id = 0", "not a project"),
        ("UPDATE items SET value = '{}'", "damaged"),
        ("DROP TABLE items", "cannot use the project"),
    ],
)
def test_newer_or_damaged_project_is_rejected(execute_on_version_1, tmp_path, script, message):
    execute_on_version_1(script)
    with pytest.raises(AntecedeError, match=message):
        antecede.read(tmp_path)


@pytest.mark.parametrize("format", ["conllu", "json"])
def test_import_export_round_trip(tmp_path, format):
    def read_source():
        (path := tmp_path / "a.conllu").write_text(CONLLU)
        document = antecede.read(path)[0] if format == "conllu" else every_kind()
        for item in *document.mentions, *document.links:
            item.confidence = None
        return document

    with closing(Store(tmp_path / PROJECT_FILE, writable=True)) as store:
        store.add_document(read_source(), "a")
    assert "".join(render(antecede.read(tmp_path), format)) == "".join(
        render([read_source()], format)
    )


def dump_tables(path):
    with closing(sqlite3.connect(path)) as connection:
        names = connection.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()
        return {
            name: (
                connection.execute(f"PRAGMA table_info({name})").fetchall(),
                connection.execute(f"SELECT * FROM {name}").fetchall(),
            )
            for (name,) in names
        }


def test_migration_keeps_every_row_and_gives_the_current_schema(execute_on_version_1, tmp_path):
    path = tmp_path / PROJECT_FILE
    # Eva's only edit was undone. Her row equals the initial one, with floats for its integers.
    execute_on_version_1("""
        INSERT INTO tokens VALUES ('digest', 'ana');
        INSERT INTO annotators VALUES ('eva');
        INSERT INTO layers VALUES (1, 'eva', 2, 0, 3, 0);
        INSERT INTO items SELECT 1, 'eva', key, replace(value, '[0,3]', '[0.0,3.0]') FROM items
        WHERE layer = '(start)' AND key = 'm0.0';
    """)
    content, before = path.read_bytes(), dump_tables(path)
    antecede.read(tmp_path)
    assert path.read_bytes() == content
    with closing(Store(path, writable=True)) as store:
        assert store.list_active_annotators() == {1: ["ana", "omar"]}
        assert not store.get_progress()[1, "eva"].modified
        assert store.query("SELECT suggest, round(uncertainty, 2) FROM documents") == [
            ("all", 0.47)
        ]
    Store(tmp_path / "new.sqlite", writable=True).close()
    after, new = dump_tables(path), dump_tables(tmp_path / "new.sqlite")
    assert {name: after[name][0] for name in after} == {name: new[name][0] for name in new}
    for name, (columns, rows) in before.items():
        assert [row[: len(columns)] for row in after[name][1]] == rows


@pytest.mark.parametrize(
    ("path", "journal_mode"),
    [
        (PureWindowsPath(r"\\server\share\a b\antecede.sqlite"), "DELETE"),
        (PureWindowsPath(r"\\?\UNC\server\share\antecede.sqlite"), "DELETE"),
        (PureWindowsPath(r"\\?\C:\texts\antecede.sqlite"), "WAL"),
        (PureWindowsPath(r"C:\texts #1\antecede.sqlite"), "WAL"),
        (PurePosixPath("/texts/50%?/antecede.sqlite"), "WAL"),
    ],
)
def test_uri_has_no_host_and_network_shares_use_no_wal(path, journal_mode):
    uri = urlsplit(database.build_uri(path, writable=False))
    assert (uri.netloc, unquote(uri.path), uri.query) == ("", str(path), "mode=ro")
    assert database.choose_journal_mode(path) == journal_mode


@pytest.mark.skipif(not Path("/").is_absolute(), reason="needs POSIX paths")
def test_sqlite_opens_a_path_with_two_leading_slashes(tmp_path):
    Store(path := tmp_path / "é #1?" / PROJECT_FILE, writable=True).close()
    uri = database.build_uri(PurePosixPath(f"/{path}"), writable=False)  # as a UNC path begins
    with closing(sqlite3.connect(uri, uri=True)) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (database.VERSION,)
