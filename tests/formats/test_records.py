import pytest
from hypothesis import given
from hypothesis import strategies as st

import antecede
from antecede import AntecedeError, AntecedeWarning
from antecede.formats import Source, render
from antecede.formats.spreadsheet import Table


def read(directory, name, text, **options):
    (directory / name).write_bytes(text.encode())
    return antecede.read(directory / name, **options)


@pytest.mark.parametrize(
    "text",
    [
        'id,body,who\n7,"Hi, Ana; ""you""\nthere",Omar\n',
        '\ufeffid;body;who\r\n\r\n7;"Hi, Ana; ""you""\nthere";Omar\r\n;;\r\n',
        'id\t Body \twho\n7\t"Hi, Ana; ""you""\nthere"\tOmar',
    ],
)
def test_csv_as_spreadsheets_save_it(tmp_path, text):
    (document,) = read(tmp_path, "a.csv", text, field="body")
    assert (document.id, document.text) == ("7", 'Hi, Ana; "you"\nthere')
    assert document.metadata == {"id": "7", "who": "Omar"}


def test_a_title_above_the_header_is_reported(tmp_path):
    with pytest.warns(AntecedeWarning, match="a.csv:3"):
        (document,) = read(tmp_path, "a.csv", "Tickets of May\n\nid,text\n1,Hello\n")
    assert document.text == "Hello"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "id,body\n1,x\n", "a.csv:1: no field 'text' among 'id', 'body'.*--field"),
        ("a.csv", "id,text\n1,x\n2,Hi, Ana\n", "a.csv:3: 3 cells under 2 columns"),
        ("a.csv", 'id,text\n1,"x\n2,y\n', "a.csv:2: a quote"),
        ("a.jsonl", '{"text": "x"}\n\n{"text": 5}\n', "a.jsonl:3: .*does not hold text"),
        ("a.jsonl", '{"text": "x", "n": NaN}\n', "a.jsonl:1: .*JSON has no NaN"),
        ("a.jsonl", '{"text": "x"}\n"y"\n', "a.jsonl:2: Expected `object`"),
    ],
)
def test_errors_name_the_line(tmp_path, name, text, message):
    with pytest.raises(AntecedeError, match=message):
        read(tmp_path, name, text)


def test_input_cells_are_written_back_unchanged(tmp_path):
    documents = read(tmp_path, "a.csv", "n,text,entities,n\n-5,=1+1,@x,+cmd\n")
    assert "".join(render(documents, "csv")) == (
        "n,text,entities,n,antecede_entities,links,entity_details\n-5,=1+1,@x,+cmd,[],[],[]\n"
    )


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ('1\t"Great bike\n2\tOmar left\n3\tKim said "x" today\n', None),
        ('1\t"Great bike," Ana said.\n', None),
        ('1\t"Great bike\n2\tsize 5"\n', None),
        ('1\t"Great bike"\n', None),
        ('1\t"Hi, Ana"\n2\tHi, Omar\n', None),
        ('1\t"Hi, Ana"\n2\tHi\n', ["Hi, Ana", "Hi"]),
        ('1\t"""Great"" bike"\n', ['"Great" bike']),
        ('1\t"two\nlines"\n2\t"a\tb"\n', ["two\nlines", "a\tb"]),
    ],
)
def test_tsv_quoting_is_detected(tmp_path, rows, expected):
    literal_texts = [line.partition("\t")[2] for line in rows.splitlines()]
    documents = read(tmp_path, "a.tsv", f"id\ttext\n{rows}")
    assert [document.text for document in documents] == (expected or literal_texts)


@given(st.text('a,;\t"\r\n ', max_size=30), st.sampled_from(",\t"))
def test_table_rows_cover_the_file_and_reproduce_their_text(tmp_path_factory, body, delimiter):
    path = tmp_path_factory.getbasetemp() / "table.csv"
    path.write_bytes((content := f"id{delimiter}text\n{body}").encode())
    table = Table(Source(path), lambda cells: "text" in cells)
    rows = list(table._read_all_rows())
    assert "".join(r.preceding_text + r.text for r in rows) + table.trailing_text == content
    for row in rows:
        raw_text = delimiter.join(row.get_raw_cells(table.dialect)) + row.line_end
        assert row.error or raw_text == row.text


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_undecodable_text_or_title_row_names_its_line(tmp_path, name):
    (tmp_path / name).write_bytes(b"Hi\n\ncaf\xe9\nid,text\n")
    with pytest.raises(AntecedeError, match=rf"{name}:3: .*--encoding"):
        antecede.read(tmp_path / name)
