"""A corpus partitioned into groups by the values of its factors."""

import re
from collections.abc import Iterable
from typing import Any

from antecede.reports.rendering import Example, Table
from antecede.reports.rendering.tables import ALL, build_cross_table
from antecede.reports.study_document import StudyDocument

GroupObservation = tuple[Iterable[str], StudyDocument, Example]
"""One item to count: its row labels, the document that determines its group, and its example."""


class GroupedCorpus:
    """`factors` maps each factor's name to its value for each of `documents`."""

    def __init__(self, documents: list[StudyDocument], factors: dict[str, list[str]]) -> None:
        self.documents, self.factors = documents, factors
        self.group_by_document = {
            document: ", ".join(values[index] for values in factors.values()) or ALL
            for index, document in enumerate(documents)
        }
        self.group_names = sorted(set(self.group_by_document.values()), key=_get_natural_sort_key)

    def count_by_group(
        self,
        name: str,
        title: str,
        row_heading: str,
        observations: Iterable[GroupObservation],
        **options: Any,
    ) -> Table:
        """Build a cross table with a column for each group; see `build_cross_table`."""
        grouped = ((labels, self.group_by_document[d], e) for labels, d, e in observations)
        return build_cross_table(name, title, row_heading, grouped, self.group_names, **options)

    def list_columns(self) -> list[tuple[str, list[StudyDocument]]]:
        """Return the name and documents of the whole corpus, then those of each group."""
        members: dict[str, list[StudyDocument]] = {name: [] for name in self.group_names}
        for document in self.documents:
            members[self.group_by_document[document]].append(document)
        return [(ALL, self.documents), *(members.items() if self.group_names != [ALL] else [])]


def _get_natural_sort_key(name: str) -> list[tuple[int, str]]:
    parts = re.split(r"(\d+)", name)
    return [
        (len(part), part) if i % 2 else (0, part.lower() + part) for i, part in enumerate(parts)
    ]
