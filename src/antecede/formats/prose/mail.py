"""Mail: one message (.eml) or a mailbox (mbox), with a document for each message."""

import codecs
import re
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.message import EmailMessage
from typing import Any

from antecede.document import Document
from antecede.errors import AntecedeError, require_extra, warn
from antecede.formats.prose.builder import DocumentBuilder, check_byte_count, get_byte_limit
from antecede.formats.prose.html_blocks import parse_html_blocks
from antecede.formats.prose.mail_replies import add_message
from antecede.formats.source import Source

_HEADERS = "Subject", "From", "To", "Cc", "Date"
_MBOX_SEPARATOR = re.compile(rb"From \S.{0,200}\d:\d\d")
_ESCAPED_FROM = re.compile(rb">+From ")
_ENCRYPTED_TYPES = "multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"
_SIGNATURE_TYPES = "application/pgp-signature", "application/pkcs7-signature"


def read(source: Source) -> Iterator[Document]:
    attachment_count = 0
    for number, (line, data) in enumerate(_iter_messages(source), 1):
        with source.record():
            check_byte_count(len(data), source, "the message", line)
            try:
                document = _MessageReader(source, line).read_message(data)
            except (ValueError, LookupError, RecursionError) as error:
                raise AntecedeError(f"the message is damaged ({error})", source, line) from None
            if line:
                document.id, document.origin = f"{source.id}-{number}", source.at(line)
            attachment_count += len(document.metadata.get("attachments", ()))
            yield document
    if attachment_count:
        warn(f"attachments are not read ({attachment_count}); the metadata lists them", source)


def _iter_messages(source: Source) -> Iterator[tuple[int | None, bytes]]:
    """Yield each message with its line in an mbox. `mailbox` cannot limit a message's size."""
    limit = get_byte_limit(source)
    start_line, message, is_after_blank = None, bytearray(), True
    with source.open_bytes() as stream:
        for number, line in enumerate(iter(lambda: stream.readline(limit + 1), b""), 1):
            line = line.removeprefix(codecs.BOM_UTF8) if number == 1 else line
            if is_after_blank and (start_line or not message) and _MBOX_SEPARATOR.match(line):
                if start_line:
                    yield start_line, bytes(message)
                start_line, message = number, bytearray()
            elif len(message) <= limit and (message or line.strip()):
                message += line[1:] if start_line and _ESCAPED_FROM.match(line) else line
            is_after_blank = not line.strip()
    if message or source.path.suffix.lower() != ".mbox":
        yield start_line, bytes(message)


class _MessageReader:
    def __init__(self, source: Source, line: int | None) -> None:
        self._source, self._line = source, line
        self._builder = DocumentBuilder(source, line)
        self._attachments: list[str] = []

    def read_message(self, data: bytes) -> Document:
        message = message_from_bytes(data, policy=policy.default)
        if not any(name in message for name in (*_HEADERS, "Content-Type")):
            raise ValueError("it has no mail headers")
        metadata = {name.lower(): value for name, value in self._add_message(message).items()}
        metadata["message_id"] = _get_header(message, "Message-ID")
        return self._builder.build_document(
            self._source.id, metadata | {"attachments": self._attachments}
        )

    def _add_message(self, message: EmailMessage) -> dict[str, str]:
        headers = {name: value for name in _HEADERS if (value := _get_header(message, name))}
        enclosed: list[EmailMessage] = []
        body = "\n\n".join(self._iter_texts(message, enclosed))
        add_message(self._builder, headers, body)
        for inner in enclosed:
            self._add_message(inner)
        return headers

    def _iter_texts(self, part: Any, enclosed: list[EmailMessage]) -> Iterator[str]:
        content_type = part.get_content_type()
        if content_type in _ENCRYPTED_TYPES:
            raise AntecedeError("the message is encrypted", self._source, self._line)
        if content_type == "message/rfc822":
            enclosed += part.get_payload()
        elif content_type == "multipart/alternative" and part.is_multipart():
            children = sorted(part.iter_parts(), key=lambda p: p.get_content_type() != "text/plain")
            texts = ("\n\n".join(self._iter_texts(child, enclosed)) for child in children)
            yield next(filter(str.strip, texts), "")
        elif part.get_content_maintype() == "multipart":
            if not part.is_multipart():
                raise ValueError("its MIME boundary is missing")
            for child in part.iter_parts():
                yield from self._iter_texts(child, enclosed)
        elif content_type in ("text/plain", "text/html") and not part.is_attachment():
            text = self._decode_part(part)
            if text.lstrip().startswith("-----BEGIN PGP MESSAGE-----"):
                raise AntecedeError("the message is encrypted", self._source, self._line)
            yield _convert_html(text) if content_type == "text/html" else text
        elif content_type not in _SIGNATURE_TYPES:
            self._attachments.append(part.get_filename() or content_type)

    def _decode_part(self, part: Any) -> str:
        data: bytes = part.get_payload(decode=True)
        charset = part.get_content_charset("us-ascii")
        encoding = self._source.encoding if charset == "us-ascii" else charset
        text = data.decode(encoding, "replace")
        if "\ufffd" in text and text != data.decode(encoding, "ignore"):
            warn(f"bytes that are not valid {encoding} became U+FFFD", self._source, self._line)
        return text


def _get_header(message: EmailMessage, name: str) -> str:
    try:
        value = str(message.get(name, ""))
    except (AttributeError, IndexError, TypeError, ValueError) as error:  # from the header parser
        raise ValueError(f"cannot parse its {name} header") from error
    return " ".join(value.split())


def _convert_html(html: str) -> str:
    """Write an HTML body as a plain one is written, with `>` before quoted lines."""
    require_extra("documents", "reading an HTML message", "lxml")
    lines, previous_depth = [], 0
    for block in parse_html_blocks(html):
        text = block.marker + block.text
        if block.rows:
            rows = [block.rows[0], ["---"] * len(block.rows[0]), *block.rows[1:]]
            text = "\n".join(f"| {' | '.join(cells)} |" for cells in rows)
        elif block.kind == "heading":
            text = f"{'#' * (block.level or 1)} {text}"
        elif block.kind == "code":
            text = f"```\n{text}\n```"
        lines.append(">" * min(previous_depth, block.quote_depth))
        lines += ["> " * block.quote_depth + line for line in text.split("\n")]
        previous_depth = block.quote_depth
    return "\n".join(lines)
