import pytest

import antecede
from antecede import AntecedeError, AntecedeWarning, Document
from antecede.baselines.experiments.standoff import join_standoff

BEGIN = "#begin document (bn/x/x_1); part 001\n"
TEXT = "Zoë sold the boat.\r\nOmar didn't."


def describe_links(document):
    return [(x.kind, x.anaphor.text, *(m.text for m in x.antecedents)) for x in document.links]


def write_ontonotes(directory, markers):
    words = enumerate(["red", "hats", "and", "one", "or", "two"])
    lines = "".join(f"bn/x/x_1 1 {n} {form} NN * - - - - * -\n" for n, form in words)
    (directory / "x_1.conll").write_text(f"{BEGIN}{lines}\n#end document\n")
    (directory / "x_1.sana_conll").write_text(
        BEGIN + "\n".join(markers.split()) + "\n\n#end document\n"
    )
    return antecede.read(directory / "x_1.conll")


def test_sananotes(tmp_path):
    (document,) = join_standoff(write_ontonotes(tmp_path, "[0 0] - (0) - (1)"), [tmp_path])
    assert describe_links(document) == [("sense", "one", "red hats"), ("sense", "two")]


@pytest.mark.parametrize(
    ("markers", "message"),
    [("- -", "2 words here and 6 in the text"), ("- - 4] - - -", ":4: '4]'")],
)
def test_sananotes_mismatch_is_rejected(tmp_path, markers, message):
    with pytest.raises(AntecedeError, match=message):
        join_standoff(write_ontonotes(tmp_path, markers), [tmp_path])


def test_ellipsis_offsets(tmp_path):
    (tmp_path / "A1.ann").write_text("A1 25 28 4 17 did - - -\nA1 90 92 4 17 is - - -\n")
    with pytest.warns(AntecedeWarning) as caught:
        (document,) = join_standoff([Document(TEXT, "A1"), Document("Other.", "B2")], [tmp_path])
    assert describe_links(document) == [("ellipsis", "did", "sold the boat")]
    assert "1 of 2 texts" in str(caught[0].message)
    assert "A1.ann:2" in str(caught[1].message)
    with pytest.raises(AntecedeError, match="most offsets do not match"):
        join_standoff([Document(f"  {TEXT}", "A1")], [tmp_path])
    with pytest.raises(AntecedeError, match="no text has stand-off"):
        join_standoff([Document(TEXT, "B2")], [tmp_path])


def test_the_published_files(corpora):
    """The texts are placeholders, since the real ones are not openly licensed."""
    documents = []
    for path in sorted((corpora / "sananotes-standoff/dev").iterdir()):
        for part in path.read_text().split("#begin document (")[1:]:
            header, *lines = filter(None, part.splitlines()[:-1])
            name, part_number = header.split("); part ")
            id = f"{name}#{int(part_number)}" if int(part_number) else name
            size = sum(not line.startswith("#") for line in lines)
            documents.append(Document.from_words([["w"] * size], id=id))
    joined = join_standoff(documents, [corpora / "sananotes-standoff/dev"])
    assert sum(len(document.links) for document in joined) == 63

    path = corpora / "vpe-nielsen-standoff/annotations/vpe/A19.ann"
    rows = [line.split() for line in path.read_text().splitlines()]
    text = [" "] * (max(int(n) for row in rows for n in row[1:5]) + 1)
    for row in rows:
        text[int(row[3])] = "v"
    for row in rows:
        text[int(row[1]) : int(row[2])] = row[5]
    (document,) = join_standoff([Document("".join(text), "A19")], [path])
    assert sorted(link.anaphor.text for link in document.links) == sorted(row[5] for row in rows)
