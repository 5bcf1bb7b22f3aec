"""PDF: extract positioned words with PDFium, and rebuild the text from their layout."""

import ctypes
import math
import re
import sys
import threading
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any

from antecede.document import Document
from antecede.errors import AntecedeError, require_extra, warn
from antecede.formats.prose.builder import (
    DocumentBuilder,
    check_byte_count,
    read_limited_bytes,
)
from antecede.formats.prose.pdf_blocks import add_lines
from antecede.formats.prose.pdf_layout import Font, Fragment, Page, iter_lines
from antecede.formats.source import Source

_PDFIUM_LOCK = threading.Lock()  # PDFium is not thread-safe
_WORD = re.compile(r"[^\s\x00-\x1f\ufffe\uffff]+[\x02\ufffe]?")  # PDFium marks a final hyphen
_REPLACEMENTS = {0x02: "-", 0xFFFE: "-"} | dict(
    zip(range(0xFB00, 0xFB05), ("ff", "fi", "fl", "ffi", "ffl"), strict=True)
)
_NOTE_MARK = re.compile(r"(?<=[^\W\d_]{3}|..[.,)”])\d{1,2}(?=[.,;]?$)")
_BOLD_FONT = re.compile(r"bold|black|heavy|demi|-medi|cmbx|sfbx|sfsx", re.IGNORECASE)
_MONOSPACE_FONT = re.compile(
    r"mono(?!type)|monl|courier|consol|menlo|typewriter|(?:cm|sf|tx|cmsl)tt", re.IGNORECASE
)
_FLATE_STREAM = re.compile(rb"stream\r?\n(?=[\x08\x18\x28\x38\x48\x58\x68\x78])")
_INFLATE_BYTES = 1 << 12  # DEFLATE expands this to at most 4 MB
_MIN_SCAN_COVERAGE = 0.4
_MAX_SCAN_WORDS = 10  # a scanner may stamp a page number or its own name


def read(source: Source) -> Iterator[Document]:
    require_extra("documents", "reading a PDF", "pypdfium2")
    import pypdfium2 as pdfium

    data = read_limited_bytes(source)
    _check_stream_sizes(data, source)
    try:
        with _PDFIUM_LOCK, closing(pdfium.PdfDocument(data)) as pdf:
            pages, scanned_pages = _extract_pages(pdf, source)
            metadata = {name.lower(): pdf.get_metadata_value(name) for name in ("Title", "Author")}
            metadata["page_count"] = page_count = len(pdf)
    except (pdfium.PdfiumError, UnicodeError) as error:
        codes = pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY
        if getattr(error, "err_code", None) in codes:
            message = "the PDF is encrypted; save a copy without the password"
        else:
            message = f"the PDF is damaged, or is not a PDF ({str(error).rstrip('.')})"
        raise AntecedeError(message, source) from None
    if scanned_pages and (not pages or len(scanned_pages) == page_count):
        raise AntecedeError("the PDF is a scan with no text layer; run OCR on it first", source)
    if not pages:
        raise AntecedeError("the PDF has no text; if it is a scan, run OCR on it first", source)
    if scanned_pages:
        listed = ", ".join(map(str, scanned_pages[:10])) + ", …" * (len(scanned_pages) > 10)
        warn(f"these pages are scans or images, whose text needs OCR: {listed}", source)
    builder = DocumentBuilder(source)
    add_lines(builder, list(iter_lines(pages)))
    yield builder.build_document(source.id, metadata | {"scanned_pages": scanned_pages})


def _check_stream_sizes(data: bytes, source: Source) -> None:
    """Reject decompression bombs, which PDFium would inflate in memory. It skips images."""
    view, byte_count = memoryview(data), 0
    for match in _FLATE_STREAM.finditer(data):
        dictionary = data[max(match.start() - 1000, 0) : match.start()].rpartition(b" obj")[2]
        if re.search(rb"/Subtype\s*/Image", dictionary):
            continue
        offsets = range(match.end(), len(data), _INFLATE_BYTES)
        chunks: Iterator[bytes] = (bytes(view[i : i + _INFLATE_BYTES]) for i in offsets)
        for _ in range(max(dictionary.count(b"/Fl"), 1)):  # filters can be chained
            chunks = _inflate(chunks)
        with suppress(zlib.error):
            for chunk in chunks:
                byte_count += len(chunk)
                check_byte_count(byte_count, source, "the PDF's decompressed content")


def _inflate(chunks: Iterator[bytes]) -> Iterator[bytes]:
    inflater = zlib.decompressobj()
    for chunk in chunks:
        for offset in range(0, len(chunk), _INFLATE_BYTES):
            yield inflater.decompress(chunk[offset : offset + _INFLATE_BYTES])
            if inflater.eof:
                return


def _extract_pages(pdf: Any, source: Source) -> tuple[list[Page], list[int]]:
    """Return a `Page` for each text direction of each page, and the numbers of scanned pages."""
    pages, scanned_pages, character_count = [], [], 0
    for index in range(len(pdf)):
        with closing(pdf[index]) as page, closing(page.get_textpage()) as text_page:
            source.check_length(character_count := character_count + text_page.count_chars())
            left, bottom, right, top = page.get_bbox()
            words = _extract_words(text_page)
            if sum(map(len, words.values())) <= _MAX_SCAN_WORDS and _is_mostly_image(page):
                scanned_pages.append(index + 1)
        for rotation in sorted(words, key=lambda key: -len(words[key])):
            edges = [(complex(x, y) / 1j**rotation).imag for x, y in ((left, bottom), (right, top))]
            pages.append(Page(index + 1, -max(edges), -min(edges), words[rotation]))
    return pages, scanned_pages


def _is_mostly_image(page: Any) -> bool:
    from pypdfium2 import raw

    bounds = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(area >= _MIN_SCAN_COVERAGE * page.get_width() * page.get_height())


def _extract_words(text_page: Any) -> dict[int, list[Fragment]]:
    """Group words by quarter turns, each group in coordinates in which it runs left to right."""
    from pypdfium2 import raw

    handle = text_page.raw
    codes = (raw.FPDFText_GetUnicode(handle, index) for index in range(text_page.count_chars()))
    text = "".join(chr(code) if code <= sys.maxunicode else "\ufffd" for code in codes)
    matrix, box, font_name = raw.FS_MATRIX(), raw.FS_RECTF(), ctypes.create_string_buffer(128)
    x, y = ctypes.c_double(), ctypes.c_double()
    fonts: dict[tuple[bytes, float], Font] = {}
    words: dict[int, list[Fragment]] = defaultdict(list)
    for match in _WORD.finditer(text):
        first = match.start()
        raw.FPDFText_GetMatrix(handle, first, matrix)
        raw.FPDFText_GetCharOrigin(handle, first, x, y)
        raw.FPDFText_GetLooseCharBox(handle, match.end() - 1, box)
        font_name.value = b""
        raw.FPDFText_GetFontInfo(handle, first, font_name, len(font_name), None)
        size = abs(raw.FPDFText_GetFontSize(handle, first)) * math.hypot(matrix.c, matrix.d)
        if not math.isfinite(size + x.value + y.value + box.left + box.right + matrix.a + matrix.b):
            continue
        if (key := (font_name.value, max(round(size * 2) / 2, 1))) not in fonts:
            name = key[0].decode("latin-1")
            fonts[key] = Font(
                key[1], *(bool(p.search(name)) for p in (_BOLD_FONT, _MONOSPACE_FONT))
            )
        rotation = round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4
        origin = complex(x.value, y.value) / 1j**rotation
        corners = complex(box.left, box.bottom), complex(box.right, box.top)
        edges = [origin.real, *((corner / 1j**rotation).real for corner in corners)]
        # PDFium returns UTF-16 code units, so a surrogate pair is two characters here.
        word = _bracket_note_mark(handle, match)
        word = word.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        fragment = Fragment(
            word.translate(_REPLACEMENTS), min(edges), max(edges), -origin.imag, fonts[key]
        )
        words[rotation].append(fragment)
    return words


def _bracket_note_mark(handle: Any, word: re.Match[str]) -> str:
    """Write a raised footnote number as `[1]`, so that it does not become part of a name."""
    from pypdfium2 import raw

    if not (mark := _NOTE_MARK.search(word[0])):
        return word[0]
    x, baselines = ctypes.c_double(), (ctypes.c_double(), ctypes.c_double())
    for offset, baseline in zip((0, mark.start()), baselines, strict=True):
        raw.FPDFText_GetCharOrigin(handle, word.start() + offset, x, baseline)
    is_raised = 1 < baselines[1].value - baselines[0].value < 8
    return _NOTE_MARK.sub(r"[\g<0>]", word[0]) if is_raised else word[0]
