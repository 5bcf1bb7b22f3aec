import zlib

import pytest

import antecede
from antecede import AntecedeError, AntecedeWarning
from antecede.document.blocks import get_page

FONTS = {"regular": "Helvetica", "bold": "Helvetica-Bold", "code": "Courier"}


def draw_text(x, y, text, font="regular", size=10):
    """`y` counts from the top of a 600 × 800 page."""
    return f"BT /{font} {size} Tf {x} {800 - y} Td ({text}) Tj ET\n"


def draw_lines(x, y, text, **style):
    lines = enumerate(text.split("\n"))
    return "".join(draw_text(x, y + 12 * index, line, **style) for index, line in lines)


def write_pdf(path, pages, trailer=""):
    fonts = "".join(
        f"/{name} <</Type /Font /Subtype /Type1 /BaseFont /{font}>>" for name, font in FONTS.items()
    )
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        b"<</Type /Catalog /Pages 2 0 R>>",
        f"<</Type /Pages /Kids [{kids}] /Count {len(pages)}>>".encode(),
    ]
    for content in pages:
        stream = zlib.compress(content.encode())
        objects += [
            f"<</Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Resources <</Font <<{fonts}>>>>"
            f" /Contents {len(objects) + 2} 0 R>>".encode(),
            b"<</Filter /FlateDecode /Length %d>>\nstream\n%s\nendstream" % (len(stream), stream),
        ]
    data, offsets = b"%PDF-1.4\n", ""
    for number, body in enumerate(objects, 1):
        offsets += f"{len(data):010} 00000 n \n"
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    size = len(objects) + 1
    end = f"xref\n0 {size}\n0000000000 65535 f \n{offsets}trailer\n"
    end += f"<</Root 1 0 R /Size {size} {trailer}>>\nstartxref\n{len(data)}\n%%EOF\n"
    path.write_bytes(data + end.encode())
    return path


def read_pdf(tmp_path, *pages, **options):
    (document,) = antecede.read(write_pdf(tmp_path / "a.pdf", pages), **options)
    return document


IMAGE = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q\n"
LEFT = """Ana Silva joined the port in May and led
the new team that rebuilt the old har-
bour wall, which the storms of the last"""
RIGHT = "winter had broken in several places. She\nis a well-\nknown engineer from Porto and Faro."


def test_columns_are_read_in_order_whatever_the_drawing_order(tmp_path):
    rows = zip(RIGHT.split("\n"), LEFT.split("\n"), strict=True)
    page = "".join(
        draw_text(260, 200 + 12 * index, right) + draw_text(50, 200 + 12 * index, left)
        for index, (right, left) in enumerate(rows)
    )
    title = draw_text(50, 170, "The harbour wall and how it was rebuilt", "bold", 16)
    assert read_pdf(tmp_path, page + title).text == (
        "# The harbour wall and how it was rebuilt\n\nAna Silva joined the port in May and led the "
        "new team that rebuilt the old harbour wall, which the storms of the last winter had "
        "broken in several places. She is a well-known engineer from Porto and Faro.\n"
    )


def test_a_paragraph_continues_past_running_headers_and_a_footnote(tmp_path):
    def draw_margins(number):
        return draw_text(50, 40, "Annual report") + draw_text(280, 770, f"Page {number} of 2")

    footnote = draw_text(50, 620, "1 See the annex.", size=7)
    document = read_pdf(
        tmp_path,
        draw_margins(1) + draw_lines(50, 500, LEFT) + footnote,
        draw_margins(2) + draw_lines(50, 100, RIGHT),
    )
    paragraph, note = document.text.split("\n\n")
    assert "of the last winter had" in paragraph
    assert note == "1 See the annex.\n"
    pages = [get_page(document.blocks, document.text.index(x)) for x in ("last", "winter", "annex")]
    assert pages == [1, 2, 1]


def test_headings_lists_tables_and_code(tmp_path):
    page = draw_text(50, 100, "Manual", "bold", 18) + draw_text(50, 130, "Parts", "bold", 13)
    page += draw_lines(50, 150, "The pump has these two main parts:\n- a seal\n- a ring")
    page += draw_lines(50, 210, "Part\nseal\nring") + draw_lines(200, 210, "Price\n4\n7")
    page += draw_lines(50, 290, "if leaks:\n    stop", font="code").replace(
        "50 498 Td (    ", "74 498 Td ("
    )
    assert read_pdf(tmp_path, page).text == (
        "# Manual\n\n## Parts\n\nThe pump has these two main parts:\n\n- a seal\n- a ring\n\n"
        "| Part | Price |\n| --- | --- |\n| seal | 4 |\n| ring | 7 |\n\n"
        "```\nif leaks:\n    stop\n```\n"
    )


def test_a_rotated_page(tmp_path):
    document = read_pdf(tmp_path, "0 1 -1 0 800 0 cm\n" + draw_lines(50, 400, LEFT))
    assert document.text.startswith("Ana Silva joined the port in May and led the new team")


def test_scans_are_named(tmp_path):
    with pytest.raises(AntecedeError, match=r"a\.pdf: the PDF is a scan"):
        read_pdf(tmp_path, IMAGE, IMAGE + draw_text(50, 770, "Scanned by X"))
    with pytest.warns(AntecedeWarning, match="need.? OCR: 2"):
        assert read_pdf(tmp_path, draw_lines(50, 200, LEFT), IMAGE).metadata["scanned_pages"] == [2]


def test_an_encrypted_pdf_is_rejected(tmp_path):
    key = f"<{'ab' * 32}>"
    encrypt = f"/ID [<00> <00>] /Encrypt <</Filter /Standard /V 1 /R 2 /P -4 /O {key} /U {key}>>"
    with pytest.raises(AntecedeError, match="is encrypted"):
        antecede.read(write_pdf(tmp_path / "a.pdf", [draw_text(50, 200, "Hi.")], encrypt))


def test_a_damaged_pdf_is_rejected(tmp_path):
    (tmp_path / "a.pdf").write_bytes(b"%PDF-1.4\n\0\1")
    with pytest.raises(AntecedeError, match="is damaged"):
        antecede.read(tmp_path / "a.pdf")


def test_size_limits(tmp_path):
    with pytest.raises(AntecedeError, match="decompressed content is larger than 1,048,576"):
        read_pdf(tmp_path, " " * 2_000_000, max_characters=1000)
    with pytest.raises(AntecedeError, match="longer than 50 characters"):
        read_pdf(tmp_path, draw_lines(50, 200, LEFT), max_characters=50)


def test_pages_with_the_same_single_sentence_keep_it(tmp_path):
    page = draw_text(50, 60, "Ana left.")
    assert read_pdf(tmp_path, page, page).text == "Ana left.\n\nAna left.\n"
