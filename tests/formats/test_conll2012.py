import pytest
from support import chains

import antecede


def read(folder, rows):
    lines = ["\t".join(row.split()) for row in rows.strip().split("\n")]
    text = "\n".join(["#begin document (a); part 000", *lines, "", "#end document\n"])
    (folder / "a.conll").write_text(text, "utf-8")
    return antecede.read(folder / "a.conll")[0]


FRENCH = """
1 Oui oui INTJ _ _ 0 root _ -

1 Va aller VERB _ _ 0 root _ -
2-3 au _ _ _ _ _ _ _ -
2 à à ADP _ _ 4 case _ -
3 le le DET _ _ 4 det _ (1
4 lycée lycée NOUN _ _ 1 obl _ 1)
5 là là ADV _ _ 1 advmod _ (1)
"""


def test_a_range_row_is_a_multiword_token_and_is_written_back(tmp_path):
    document = read(tmp_path, FRENCH)
    assert document.text == "Oui Va au lycée là"
    assert [word.form for word in document.words] == ["Oui", "Va", "à", "le", "lycée", "là"]
    assert [(t.start, t.end, t.form) for t in document.multiword_tokens] == [(2, 4, "au")]
    assert [word.head for word in document.words[2:]] == [4, 4, 1, 1]
    assert [mention.words for mention in document.mentions] == [(3, 4), (5,)]
    antecede.write([document], tmp_path / "a.json")
    antecede.write(antecede.read(tmp_path / "a.json"), tmp_path / "b.conll")
    assert (tmp_path / "b.conll").read_bytes() == (tmp_path / "a.conll").read_bytes()


def test_brackets_on_a_range_row_go_to_its_words(tmp_path):
    document = read(tmp_path, "1-2 duquel (1)\n1 de -\n2 lequel -\n3 il (1)")
    assert chains(document) == [["duquel", "il"]]
    assert document.mentions[0].words == (0, 1)


@pytest.mark.parametrize("number", ["1-2", "2-1", "2-4", "2-99999999"])
def test_a_range_without_its_words_stays_a_word(tmp_path, number):
    document = read(tmp_path, f"{number} au -\n2 lycée -\n3 là -")
    assert (document.text, document.multiword_tokens) == ("au lycée là", [])
