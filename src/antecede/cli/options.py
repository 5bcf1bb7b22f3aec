"""Arguments and options that several commands take."""

from pathlib import Path
from typing import Annotated

from antecede.cli.parameters import Argument, Option

Inputs = Annotated[list[Path], Argument(metavar="INPUT...", help="Files, folders, or - for stdin.")]
Output = Annotated[
    str | None,
    Option("-o", "--output", metavar="PATH", help="A file for all, or a folder/ for a file each."),
]
From = Annotated[
    str | None, Option("--from", metavar="FORMAT", help="The input's format; detected by default.")
]
Field = Annotated[
    str | None,
    Option(metavar="NAME", help="The field of JSON, CSV or Parquet records that holds the text."),
]
Encoding = Annotated[str, Option(metavar="NAME", help="The input's encoding.")]
Lang = Annotated[
    str | None, Option(metavar="CODE", help="The input's language; detected by default.")
]
Model = Annotated[
    str,
    Option(
        metavar="NAME",
        help="auto, tiny, fast, accurate, multilingual, rules, FILE.toml or a directory.",
    ),
]
Kinds = Annotated[
    str | None,
    Option(
        metavar="LIST",
        help="Only these, with commas between: identity, non-referring, bridging, split, deixis, "
        "sense, ellipsis, connective.",
    ),
]
Scheme = Annotated[
    str | None,
    Option(metavar="NAME", help="Follow a convention: gum, ontonotes, arrau, litbank or a file."),
]
LinkThreshold = Annotated[
    float,
    Option(min=0, max=1, metavar="P", help="The minimum confidence of a link other than identity."),
]
KnownEntities = Annotated[
    Path | None,
    Option(metavar="PATH", help="A CSV or JSON file of known entities: name, aliases, type, id."),
]
Explain = Annotated[
    bool, Option("--explain", help="Show the rule or the features behind each link.")
]
Threads = Annotated[int | None, Option(min=1, metavar="N", help="The most cores to use.")]
Ray = Annotated[
    str | None, Option(metavar="ADDRESS", help="Run on this Ray cluster; auto finds a running one.")
]
MaxCharacters = Annotated[int, Option(min=1, metavar="N", help="The longest document to accept.")]
MaxDepth = Annotated[int, Option(min=1, metavar="N", help="The deepest nesting to accept.")]
To = Annotated[
    str | None,
    Option(
        metavar="FORMAT",
        help="json, conllu, conll2012, ua, clusters, mmax2, brat, webanno, muc, table, csv, "
        "parquet, records, text or html.",
    ),
]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
Port = Annotated[int, Option(min=0, max=65535, metavar="N", help="0 takes a free one.")]
Host = Annotated[str, Option(metavar="ADDRESS", help="Where to listen.")]
Url = Annotated[
    str | None, Option("--url", metavar="URL", help="The address of a proxy in front of it.")
]
