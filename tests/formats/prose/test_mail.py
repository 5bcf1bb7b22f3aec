from email.message import EmailMessage

import pytest
from support import chains

import antecede
from antecede import AntecedeError, AntecedeWarning

HEADERS = (
    'From: Ana Silva <ana@example.org>\nTo: "Haddad, Omar" <omar@example.org>\n'
    "Subject: =?utf-8?q?Caf=C3=A9?=\n\n"
)


def read_message(tmp_path, content, name="a.eml", **options):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return antecede.read(tmp_path / name, **options)


def list_turns(document):
    return [
        (block.speaker, block.addressee, document.text[block.start : block.end].lstrip("> "))
        for block in document.blocks
        if block.kind in ("paragraph", "quote")
    ]


@pytest.mark.parametrize(
    "attribution",
    [
        "On Mon, 3 Mar 2025 at 09:12, Omar Haddad <omar@example.org> wrote:",
        "On Mon, Mar 3, 2025 at 9:12 AM Omar Haddad <\nomar@example.org> wrote:",
        "Am 03.03.25 um 09:12 schrieb Omar Haddad:",
        "Omar Haddad <omar@example.org> writes:",
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_quoted_replies_keep_their_authors(attribution, line_end, tmp_path):
    body = f"{attribution}\n> Eva Lund wrote:\n>> I left.\n> I paid.\n\nI agree.\n\n> I ran.\n"
    (document,) = read_message(tmp_path, (HEADERS + body).replace("\n", line_end))
    assert list_turns(document) == [
        ("Eva Lund", "Omar Haddad", "I left."),
        ("Omar Haddad", "Ana Silva", "I paid."),
        ("Ana Silva", "Omar Haddad", "I agree."),
        ("Omar Haddad", "Ana Silva", "I ran."),
    ]
    assert document.metadata["subject"] == "Café"


def test_an_outlook_reply(tmp_path):
    body = (
        "I agree.\n\n-----Original Message-----\nFrom: Lund, Eva [mailto:eva@example.org]\n"
        "Sent: Monday, March 3, 2025 9:12 AM\nTo: Ana Silva\nSubject: Pay\n\nI paid you.\n"
    )
    (document,) = read_message(tmp_path, HEADERS + body)
    assert list_turns(document) == [
        ("Ana Silva", "Omar Haddad", "I agree."),
        ("Eva Lund", "Ana Silva", "I paid you."),
    ]


def test_pronouns_resolve_to_sender_and_recipient(tmp_path, resolver):
    body = "I sent you the report.\n\nOn 3 March 2025, Omar Haddad wrote:\n> I need my report.\n"
    document = resolver(read_message(tmp_path, HEADERS + body)[0])
    assert ["Ana Silva", "I"] in chains(document)
    assert ["Omar Haddad", "you", "Omar Haddad", "I", "my"] in chains(document)


def test_an_html_body_with_an_attachment(tmp_path):
    message = EmailMessage()
    message["From"] = "Ana <ana@example.org>"
    html = "<style>p{}</style><p>I&nbsp;agree.<div>Omar wrote:</div><blockquote>Olé.</blockquote>"
    message.set_content(html, "html", charset="cp1252", cte="base64")
    message.add_attachment(b"\0", "application", "pdf", filename="a.pdf")
    with pytest.warns(AntecedeWarning, match="attachments are not read"):
        (document,) = read_message(tmp_path, message.as_bytes(), "no_suffix")
    assert list_turns(document) == [("Ana", None, "I agree."), ("Omar", "Ana", "Olé.")]
    assert document.metadata["attachments"] == ["a.pdf"]


def test_a_bad_message_does_not_stop_a_mailbox(tmp_path, run):
    separator = "From ana@example.org Mon Mar  3 09:12:00 2025\n"
    messages = [
        f"{HEADERS}Hi.\n\n>From now on, no.\n",
        "Content-Type: multipart/encrypted; boundary=b\n\n--b\n\nx\n--b--\n",
        f"{HEADERS}Bye.\n",
    ]
    (tmp_path / "a.mbox").write_text("\n".join(separator + message for message in messages))
    result = run("convert", "a.mbox", "-o", "out.jsonl")
    assert (result.code, "a.mbox:10: the message is encrypted" in result.err) == (1, True)
    first, last = antecede.read(tmp_path / "out.jsonl")
    assert (first.id, last.id) == ("a-1", "a-3")
    assert first.text.endswith("Hi.\n\nFrom now on, no.\n")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Just some text.\n", "no mail headers"),
        ("Content-Type: text/plain; charset=nope\n\nHi", "unknown encoding: nope"),
        (HEADERS + "x" * 2_000_000, "the message is larger than"),
    ],
    ids=["no_headers", "unknown_charset", "oversized"],
)
def test_unreadable_messages_are_rejected(content, message, tmp_path):
    with pytest.raises(AntecedeError, match=message):
        read_message(tmp_path, content, max_characters=1000)
