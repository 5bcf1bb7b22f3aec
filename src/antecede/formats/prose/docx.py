"""DOCX, through Mammoth. Tracked changes count as accepted, and notes follow the body."""

import io
import re
import zipfile
from collections.abc import Iterator

from antecede.document import Document
from antecede.errors import AntecedeError, require_extra
from antecede.formats.prose.builder import DocumentBuilder, check_byte_count, read_limited_bytes
from antecede.formats.prose.html_blocks import parse_html_blocks
from antecede.formats.source import Source

_COMPOUND_FILE_SIGNATURE = b"\xd0\xcf\x11\xe0"  # of a .doc file, and of an encrypted .docx file
_MAX_COMPRESSION_RATIO = 100  # Word's XML compresses by 5 to 40 times
_MAX_UNCHECKED_BYTES = 5_000_000
_CODE_STYLES = (
    "Code",
    "Code Block",
    "Source Code",
    "HTML Preformatted",
    "Preformatted Text",
    "macro",
)
_STYLE_MAP = "\n".join(
    [
        "p[style-name='Title'] => h1.title:fresh",
        "p[style-name='Quote'] => blockquote:fresh",
        "p[style-name='Intense Quote'] => blockquote:fresh",
        "p[style-name='Block Text'] => blockquote:fresh",
        "p[style-name='List Bullet 2'] => ul|ol > li > ul > li:fresh",
        "p[style-name='List Number 2'] => ul|ol > li > ol > li:fresh",
        *(f"p[style-name='{name}'] => pre:separator('\\n')" for name in _CODE_STYLES),
    ]
)
_NOTE_BACKLINK = re.compile(r' ?<a href="#(?:foot|end)note-ref-[^"]*">↑</a>')
_HEADING_TAG = re.compile(r"<h([1-5])>(.*?)</h\1>", re.DOTALL)


def read(source: Source) -> Iterator[Document]:
    require_extra("documents", "reading a DOCX file", "mammoth", "lxml")
    data = read_limited_bytes(source)
    if data.startswith(_COMPOUND_FILE_SIGNATURE):
        message = "the file is encrypted, or in the old .doc format; save it as a plain .docx file"
        raise AntecedeError(message, source)
    try:
        _check_archive(data, source)
        blocks = parse_html_blocks(_convert_to_html(data))
    except AntecedeError:
        raise
    except Exception as error:  # zipfile, the XML parser and Mammoth share no exception class
        message = f"the file is damaged, or is not a DOCX file ({str(error)[:200]})"
        raise AntecedeError(message, source) from None
    builder = DocumentBuilder(source)
    for block in blocks:
        if block.rows:
            builder.add_table(block.rows)
        else:
            prefix = "> " * block.quote_depth + block.marker
            builder.add_block(block.kind, block.text, prefix, level=block.level)
    yield builder.build_document(source.id, {})


def _check_archive(data: bytes, source: Source) -> None:
    """`zipfile` reads no more than a member's declared size, so declared sizes bound the work."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
    if any(member.flag_bits & 1 for member in members):
        raise AntecedeError("the file is encrypted; save a copy without the password", source)
    byte_count = sum(member.file_size for member in members)
    check_byte_count(byte_count, source, "the decompressed content")
    if byte_count > max(_MAX_UNCHECKED_BYTES, _MAX_COMPRESSION_RATIO * len(data)):
        message = f"the file is a zip bomb: its {len(data):,} bytes decompress to {byte_count:,}"
        raise AntecedeError(message, source)


def _convert_to_html(data: bytes) -> str:
    import mammoth

    html = mammoth.convert_to_html(
        io.BytesIO(data),
        style_map=_STYLE_MAP,
        include_embedded_style_map=False,
        convert_image=lambda image: [],
    ).value
    if '<h1 class="title">' in html:  # the title encloses every section
        html = _HEADING_TAG.sub(lambda m: "<h{0}>{1}</h{0}>".format(int(m[1]) + 1, m[2]), html)
    return _NOTE_BACKLINK.sub("", html)
