import zipfile

import docx
import pytest

import antecede
from antecede import AntecedeError


def test_structure_survives(tmp_path):
    source = docx.Document()
    source.styles.add_style("Code", 1)
    source.sections[0].header.paragraphs[0].text = "Confidential"
    source.add_heading("Manual", 0)
    source.add_heading("Parts", 1)
    source.add_paragraph("The pump ").add_run("hums.").bold = True
    source.add_paragraph("a seal", "List Bullet")
    source.add_paragraph("a ring", "List Bullet 2")
    table = source.add_table(2, 2)
    for index, text in enumerate(["Part", "Price", "a|b", "4"]):
        table.cell(*divmod(index, 2)).text = text
    source.add_paragraph("if leaks:", "Code")
    source.add_paragraph("    stop()", "Code")
    source.save(tmp_path / "a.docx")
    (document,) = antecede.read(tmp_path / "a.docx")
    assert document.text == (
        "# Manual\n\n## Parts\n\nThe pump hums.\n\n- a seal\n  - a ring\n\n"
        "| Part | Price |\n| --- | --- |\n| a\\|b | 4 |\n\n```\nif leaks:\n    stop()\n```\n"
    )
    assert [block.kind for block in document.blocks] == [
        *("heading", "heading", "paragraph", "list_item", "list_item"),
        *("table_header", "table_row", "code"),
    ]


@pytest.mark.parametrize(
    ("data", "message"),
    [(b"\xd0\xcf\x11\xe0\0", "is encrypted"), (b"PK\x03\x04\0", "is damaged"), (b"", "is damaged")],
)
def test_unreadable_files_are_rejected(data, message, tmp_path):
    (tmp_path / "a.docx").write_bytes(data)
    with pytest.raises(AntecedeError, match=rf"a\.docx: the file {message}"):
        antecede.read(tmp_path / "a.docx")


@pytest.mark.parametrize(("limit", "message"), [(20_000_000, "zip bomb"), (1000, "is larger than")])
def test_a_zip_bomb_is_rejected(limit, message, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", "<w:p/>" * 1_000_000)
    with pytest.raises(AntecedeError, match=message):
        antecede.read(tmp_path / "a.docx", max_characters=limit)
