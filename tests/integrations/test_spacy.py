import spacy
from spacy.tokens import Doc, DocBin
from support import ROOT

import antecede

TEXT = "😀  Ana bought a bike.\r\n\r\nShe likes it."


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("antecede", config=config)
    return nlp


def groups(doc):
    return {
        key: ([(span.start, span.end, span.label_) for span in group], dict(group.attrs))
        for key, group in doc.spans.items()
    }


def test_spans_stand_on_spacys_own_tokens():
    doc = pipeline()(TEXT)
    assert [token.text for token in doc] == [token.text for token in spacy.blank("en")(TEXT)]
    assert [span.text for span in doc.spans["coref_clusters_1"]] == ["Ana", "She"]
    assert [span.text for span in doc.spans["coref_clusters_2"]] == ["a bike", "it"]
    assert doc.spans["mentions"][0].label_ == "person"


def test_coarser_tokens_are_kept_and_a_second_run_replaces_the_first():
    nlp = pipeline()
    doc = Doc(nlp.vocab, words=["Omar's", "team", "won.", "His", "coach", "cried."])
    doc.spans["mine"] = [doc[:1]]
    assert [span.text for span in nlp(doc).spans["coref_clusters_1"]] == ["Omar's", "His"]
    assert set(pipeline(threshold=1)(doc).spans) >= {"mine", "mentions"}
    assert "coref_clusters_1" not in doc.spans


def test_every_link_survives_docbin_and_a_saved_pipeline(tmp_path):
    text = (ROOT / "examples" / "kinds.txt").read_text("utf-8")
    pipeline().to_disk(tmp_path)
    doc, empty = spacy.load(tmp_path).pipe([text, ""])
    (back,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(spacy.blank("en").vocab)
    assert groups(back) == groups(doc)
    anaphors = [group[0].text for group in back.spans.values() if "kind" in group.attrs]
    assert anaphors == [link.anaphor.text for link in antecede.resolve(text).links] != []
    assert not empty.spans["mentions"]


def test_rewritten_text():
    text = "Ana Silva left. She ran."
    assert pipeline()(text)._.rewritten_text == "Ana Silva left. Ana Silva ran."
    assert pipeline(rewrite={"threshold": 1})(text)._.rewritten_text == text
    assert pipeline(rewrite=False)(text)._.rewritten_text is None
    assert pipeline()("")._.rewritten_text == ""
