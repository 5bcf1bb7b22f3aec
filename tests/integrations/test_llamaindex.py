from llama_index.core import Document
from llama_index.core.ingestion import IngestionPipeline

from antecede.integrations.llamaindex import AntecedeNodeParser

TEXT = "# Staff\n\nAna Silva sold a bike in May. She bought a car in June.\n"


def test_nodes_in_an_ingestion_pipeline():
    source = Document(text=TEXT, id_="a", metadata={"file": "a.md"})
    pipeline = IngestionPipeline(transformations=[AntecedeNodeParser(chunk_words=10)])
    first, second = pipeline.run(documents=[source])
    assert second.text.strip() == "Ana Silva bought a car in June."
    assert TEXT[second.start_char_idx : second.end_char_idx].startswith("She bought")
    assert (second.metadata["file"], second.metadata["headings"]) == ("a.md", "Staff")
    assert (second.ref_doc_id, second.prev_node.node_id) == ("a", first.node_id)


def test_options_survive_serialization():
    parser = AntecedeNodeParser(chunk_words=10, speakers=True, include_metadata=False)
    restored = AntecedeNodeParser.from_dict(parser.to_dict())
    assert restored.options == {"chunk_words": 10, "speakers": True}
    assert restored.include_metadata is False
