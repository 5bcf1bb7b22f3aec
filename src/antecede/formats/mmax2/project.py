"""Find and read the files that a `.mmax` file stands for."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from antecede.errors import AntecedeError, warn
from antecede.formats import xml
from antecede.formats.source import Source


@dataclass
class Level:
    source: Source
    markables: list[xml.Element] = field(default_factory=list)
    settings: dict[str, str] = field(default_factory=dict)
    """The text of its `scheme` and `customization` files."""


@dataclass
class Project:
    words: list[xml.Element]
    words_source: Source
    levels: dict[str, Level]


def read_project(source: Source) -> Project:
    words_name = xml.parse(source).text_of("words")
    if not words_name:
        raise AntecedeError("an MMAX2 project names its file of <words>", source)
    paths_source = source.beside("common_paths.xml")
    paths = xml.parse(paths_source)

    def locate(directory_kind: str, name: str) -> Source:
        return paths_source.beside(
            Path(paths.text_of(f"{directory_kind}_path").replace("\\", "/")) / name
        )

    words_source = locate("basedata", words_name)
    stem, levels = source.path.stem, {}
    for element in paths.find("level"):
        level = Level(locate("markable", element.text.strip().replace("$", stem)))
        for kind, attribute in ("scheme", "schemefile"), ("customization", "customization_file"):
            # Corpora are often handed on without these files, and the annotation needs neither.
            with suppress(AntecedeError):
                level.settings[kind] = xml.as_text(locate(kind, element.get(attribute)))
        levels[element.get("name").lower()] = level
    # A project can have levels on disk that it does not list.
    listed = {level.source.path.name.casefold() for level in levels.values()}
    for path in sorted(locate("markable", ".").path.glob("*_level.xml")):
        name = path.name.removeprefix(f"{stem}_").removesuffix("_level.xml")
        if (
            path.name.startswith(f"{stem}_")
            and "_" not in name
            and path.name.casefold() not in listed
        ):
            levels.setdefault(name.lower(), Level(locate("markable", path.name)))
    for name, level in levels.items():
        if level.source.path.exists():
            level.markables = list(xml.parse(level.source).find("markable"))
        else:
            warn(f"the level {name} has no file {level.source.path.name}; read as empty", source)
    return Project(list(xml.parse(words_source).find("word")), words_source, levels)
