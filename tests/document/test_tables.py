import json
import pickle

import pandas as pd
import pytest
from support import CONLLU, every_kind

import antecede
from antecede import Document, Sentence
from antecede.formats import render


def test_dataframes():
    document = every_kind()
    entities, mentions, links = map(document.to_dataframe, ("entities", "mentions", "links"))
    assert entities.mention_count.tolist() == [len(e.mentions) for e in document.entities]
    assert entities.loc[0, ["name", "type", "confidence"]].tolist() == ["Ana", "person", 0.9]
    assert mentions.entity_id.isna().sum() == sum(m.entity is None for m in document.mentions)
    first = mentions.merge(entities, on=["document_id", "entity_id"]).iloc[0]
    assert document.text[first.start : first.end] == first["text"] == first["name"]
    (split,) = links[links.kind == "split"].itertuples()
    assert (split.anaphor, split.antecedents) == ("They", ["Ana", "Omar"])


@pytest.mark.parametrize("table", ["entities", "mentions", "links"])
def test_an_empty_dataframe_has_the_same_dtypes(table):
    frames = [every_kind().to_dataframe(table), Document("").to_dataframe(table)]
    assert pd.concat(frames).dtypes.equals(frames[0].dtypes)


def test_an_unknown_table_is_rejected():
    with pytest.raises(ValueError, match=r"entities, mentions, links.*not 'words'"):
        Document("").to_dataframe("words")


def test_to_dict_equals_the_json_output():
    document = every_kind()
    assert document.to_dict() == json.loads("".join(render([document], "json")))


def test_mention_offsets_and_entity_object():
    document = every_kind()
    mention = document.entities[1].mentions[-1]
    assert document.text[mention.start : mention.end] == mention.text
    assert mention.entity_object is document.entities[1]
    assert all(m.entity_object is None for m in document.mentions if m.non_referring)


@pytest.mark.filterwarnings("ignore::antecede.AntecedeWarning")
@pytest.mark.parametrize("format", ["conllu", "json", "conll2012", "ua", "webanno", "table"])
@pytest.mark.parametrize("annotation", [True, False])
def test_sentence_text_after_reading(format, annotation, tmp_path):
    (tmp_path / "a.conllu").write_text(CONLLU)
    antecede.write(antecede.read(tmp_path / "a.conllu"), tmp_path / "b.out", format)
    (document,) = antecede.read(tmp_path / "b.out", format, annotation=annotation)
    assert document.sentences[1].text.startswith("They fixed the roof")


def test_sentence_text_after_resolving_and_pickling(resolver):
    document = pickle.loads(pickle.dumps(resolver("Ana left.  She ran.")))
    assert [sentence.text for sentence in document.sentences] == ["Ana left.", "She ran."]
    assert document.sentences[1].span == (11, 19)
    assert not hasattr(Sentence(0, 1), "text")
