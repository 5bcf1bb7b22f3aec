import asyncio

import pytest
from langchain_core.documents import Document

from antecede import AntecedeError
from antecede.integrations.langchain import AntecedeTransformer

TEXT = "# Staff\n\nAna Silva sold a bike in May. She bought a car in June.\n"


def test_documents_are_rewritten_and_keep_their_metadata():
    source = Document("Ana left. She ran.", id="a", metadata={"page": 3})
    (result,) = asyncio.run(AntecedeTransformer().atransform_documents([source]))
    assert (result.id, result.page_content) == ("a", "Ana left. Ana ran.")
    assert result.metadata == {"page": 3, "entities": "Ana"}
    assert source.metadata == {"page": 3}


def test_chunks_have_offsets_headings_and_entities():
    transformer = AntecedeTransformer(chunk_words=10, flatten_metadata=False)
    _, chunk = transformer.transform_documents([Document(TEXT, id="a"), Document("")])
    metadata = chunk.metadata
    assert (chunk.id, chunk.page_content.strip()) == ("a-1", "Ana Silva bought a car in June.")
    assert TEXT[metadata["start_index"] : metadata["end_index"]].startswith("She bought")
    assert (metadata["headings"], metadata["entities"][0]) == (["Staff"], "Ana Silva")


def test_invalid_options_are_rejected_at_construction():
    with pytest.raises(AntecedeError, match="threshold"):
        AntecedeTransformer(threshold=2)
