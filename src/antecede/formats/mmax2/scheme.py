"""Import an MMAX2 scheme file as one of our schemes."""

from collections import defaultdict
from typing import get_args

from antecede.document import Attribute, MentionForm, Scheme
from antecede.errors import AntecedeError
from antecede.formats import xml
from antecede.formats.mmax2 import vocabulary as names
from antecede.formats.source import Source


def import_scheme(source: Source) -> Scheme:
    """MMAX2 compares names in lower case. A value's `next` makes other attributes apply."""
    root = xml.parse(source)
    if root.tag != "annotationscheme":
        raise AntecedeError("an MMAX2 scheme starts with <annotationscheme>", source, root.line)
    scheme = Scheme(source.id, forms=get_args(MentionForm), non_referring=["expletive"])
    conditions: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for element in root.find("attribute"):
        for value in element.find("value"):
            for dependent in filter(None, value.get("next").replace(" ", "").split(",")):
                owner = names.our_name(element.get("name").lower())
                conditions[dependent][owner].append(value.get("name").lower())
    labels: dict[str, list[str]] = {}
    for element in root.find("attribute"):
        name, kind = element.get("name").lower(), element.get("type", "nominal_button")
        values = [value.get("name").lower() for value in element.find("value")]
        if name in names.LINK_POINTERS:
            scheme.relations[names.LINK_POINTERS[name]] = {}
        elif name in names.IDENTITY_POINTERS and element.get("max_size") != "1":
            scheme.relations["split"] = {}
        elif name == "non_ref_type":
            scheme.non_referring = values
        elif not kind.startswith("markable_") and not name.endswith(names.SECOND):
            labels[name] = values
            new = Attribute(
                [] if kind == "freetext" else values, dict(conditions[element.get("id")])
            )
            # One name may be declared several times, for several branches.
            if (old := scheme.attributes.setdefault(names.our_name(name), new)) is not new:
                old.values = list(dict.fromkeys(old.values + new.values))
                old.when = {
                    owner: old.when.get(owner, []) + new.when.get(owner, [])
                    for owner in (old.when | new.when if old.when and new.when else ())
                }
    for link_kind, relations in scheme.relations.items():
        own = [name for name in names.label_attributes(link_kind) if name in labels]
        for name in own:
            parents = scheme.attributes[name].when.get(own[0], [""])
            relations |= {
                f"{p}/{value}".lstrip("/"): ""
                for p in parents
                for value in ";".join(labels[name]).split(";")
            }
    return scheme
