"""The request bodies. A client cannot choose the model or name a file."""

import dataclasses
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import Meta, Struct

from antecede import rewriting
from antecede.document import Document, KnownEntity
from antecede.errors import AntecedeError
from antecede.formats.json_lines import parse_record
from antecede.formats.json_values import list_depths
from antecede.formats.source import Source
from antecede.languages.hints import add_language_hints
from antecede.pipeline.tasks import ResolveOutput, ResolveTask, RewriteTask, Task
from antecede.resolvers.options import KINDS, Options
from antecede.schemes import shipped_names, shipped_scheme

MAX_BATCH_SIZE = 1000

Probability = Annotated[float, Meta(ge=0, le=1)]
LanguageCode = Annotated[str, Meta(pattern=r"^[A-Za-z]{2,3}([-_][A-Za-z]{2,4})?$")]
Kind = Annotated[str, Meta(extra_json_schema={"enum": list(KINDS)})]
SchemeName = Annotated[str, Meta(extra_json_schema={"enum": shipped_names()})]
Name = Annotated[str, Meta(max_length=1000)]


class ServerDefaults(NamedTuple):
    model: str
    options: Options
    tokenizer: str | None = None
    """The tokenizer that counts `chunk_tokens`."""


class RequestBody(Struct, kw_only=True, forbid_unknown_fields=True):
    """The other fields are added by `_define_body`."""

    lang: LanguageCode | None = None
    known_entities: Annotated[list[KnownEntity], Meta(max_length=10_000)] = []


_TEXT_FIELDS: list[Any] = [
    ("text", Annotated[str, Meta(examples=["Ana bought a bike. She likes it."])]),
    ("id", Name, "text"),
]
_BATCH_FIELDS: list[Any] = [
    ("texts", list[str] | None, None),
    ("records", list[msgspec.Raw] | None, None),
    ("field", Name | None, None),
]
_RESOLVE_FIELDS: list[Any] = [
    ("scheme", SchemeName | None, None),
    ("kinds", list[Kind] | None, None),
    ("threshold", Probability | None, None),
    ("link_threshold", Probability | None, None),
    ("singletons", bool | None, None),
]
_REWRITE_FIELDS: list[Any] = [
    (field.name, field.type, field.default)
    for field in dataclasses.fields(rewriting.RewriteConfig)
    if field.name != "tokenizer"  # it names a file or a download
]


def _define_body(name: str, *fields: Any) -> type[RequestBody]:
    body_type = msgspec.defstruct(name, fields, bases=(RequestBody,), kw_only=True, module=__name__)
    body_type.__doc__ = "The options are those of the command. An omitted one takes its default."
    assert issubclass(body_type, RequestBody)
    return body_type


Resolve = _define_body(
    "Resolve", *_TEXT_FIELDS, *_RESOLVE_FIELDS, ("to", Literal["json", "findings", "page"], "json")
)
ResolveBatch = _define_body(
    "ResolveBatch",
    *_BATCH_FIELDS,
    *_RESOLVE_FIELDS,
    ("to", Literal["json", "findings"] | None, None),
)
Rewrite = _define_body("Rewrite", *_TEXT_FIELDS, *_REWRITE_FIELDS)
RewriteBatch = _define_body("RewriteBatch", *_BATCH_FIELDS, *_REWRITE_FIELDS)


def build_task(body: Any, defaults: ServerDefaults) -> Task:
    lang = body.lang or defaults.options.lang
    options = dataclasses.replace(defaults.options, lang=lang, known_entities=body.known_entities)
    if isinstance(body, Rewrite | RewriteBatch):
        options = dataclasses.replace(options, scheme=None, **rewriting.RESOLVER_OPTIONS)
        return RewriteTask(defaults.model, options, _build_rewrite_config(body, defaults.tokenizer))
    values = {name: getattr(body, name) for name, *_ in _RESOLVE_FIELDS}
    if body.scheme is not None:
        if body.scheme not in shipped_names():
            raise AntecedeError(f"the schemes are: {', '.join(shipped_names())}")
        values["scheme"] = shipped_scheme(body.scheme)
    options = dataclasses.replace(options, **{k: v for k, v in values.items() if v is not None})
    output: ResolveOutput = body.to or ("json" if body.records is None else "findings")
    return ResolveTask(defaults.model, options, output)


def _build_rewrite_config(body: Any, tokenizer: str | None) -> rewriting.RewriteConfig:
    values = {name: getattr(body, name) for name, *_ in _REWRITE_FIELDS}
    if body.chunk_tokens is not None:
        if tokenizer is None:
            raise AntecedeError("chunk_tokens needs a server that was started with --tokenizer")
        values["tokenizer"] = tokenizer
    return rewriting.RewriteConfig(**values)


def read_batch_items(body: Any, options: Options) -> list[Document | AntecedeError]:
    """Return a document for each text or record, or the reason why the record is invalid."""
    items: list[Document | AntecedeError]
    if body.texts is not None:
        items = [Document(text, f"text-{number}") for number, text in enumerate(body.texts, 1)]
    else:
        source = Source(Path("record"), field=body.field, max_characters=options.max_characters)
        items = [_read_record(raw, number, source) for number, raw in enumerate(body.records, 1)]
    return items if options.lang else list(add_language_hints(items))


def _read_record(raw: msgspec.Raw, record_number: int, source: Source) -> Document | AntecedeError:
    text = bytes(raw).decode()
    if max(list_depths(text)) > source.max_depth:
        raise AntecedeError(f"a record is nested deeper than {source.max_depth} levels")
    try:
        return parse_record(text, record_number, source, record_number, text.startswith("["))
    except AntecedeError as error:
        return error
