"""A LlamaIndex node parser."""

from collections.abc import Sequence
from typing import Any

from antecede.api.resolving import rewrite
from antecede.document import Document
from antecede.errors import require_extra
from antecede.integrations.chunk_metadata import build_metadata

require_extra("llamaindex", "the LlamaIndex integration", "llama_index")

from llama_index.core.node_parser import NodeParser  # noqa: E402
from llama_index.core.node_parser.node_utils import build_nodes_from_splits  # noqa: E402
from llama_index.core.schema import BaseNode, MetadataMode, TextNode  # noqa: E402

DEFAULT_CHUNK_WORDS = 200


class AntecedeNodeParser(NodeParser):
    """Splits documents into self-contained chunks, with offsets into the original text.

    Keyword arguments that `NodeParser` does not take go to `antecede.rewrite`.
    """

    model: str = "auto"
    flatten_metadata: bool = True
    options: dict[str, Any]

    def __init__(self, **arguments: Any) -> None:
        fields = {
            name: arguments.pop(name) for name in type(self).model_fields if name in arguments
        }
        if isinstance(fields.get("id_func"), dict):  # `to_dict` stores only the function's name
            del fields["id_func"]
        options = fields.pop("options", {}) | arguments
        if not options.get("chunk_tokens"):
            options["chunk_words"] = options.get("chunk_words") or DEFAULT_CHUNK_WORDS
        super().__init__(**fields | {"options": options})
        rewrite("", self.model, **options)  # validates the options before the first document

    @classmethod
    def class_name(cls) -> str:
        return "AntecedeNodeParser"

    def _parse_nodes(
        self, nodes: Sequence[BaseNode], show_progress: bool = False, **kwargs: Any
    ) -> list[BaseNode]:
        parsed: list[BaseNode] = []
        for node in nodes:
            source = Document(node.get_content(MetadataMode.NONE), node.node_id)
            chunks = rewrite(source, self.model, **self.options).chunks
            texts = [chunk.text for chunk in chunks]
            children = build_nodes_from_splits(texts, node, id_func=self.id_func)
            for child, chunk in zip(children, chunks, strict=True):
                child.start_char_idx, child.end_char_idx = chunk.start, chunk.end
                if self.include_metadata:
                    child.metadata = build_metadata(
                        self.flatten_metadata, headings=chunk.headings, entities=chunk.entities
                    )
            parsed += children
        return parsed

    def _postprocess_parsed_nodes(
        self, nodes: list[BaseNode], parent_doc_map: dict[str, Any]
    ) -> list[BaseNode]:
        """Keep the offsets: the base class would search the original for the rewritten text."""
        text_nodes = [node for node in nodes if isinstance(node, TextNode)]
        offsets = [(node.start_char_idx, node.end_char_idx) for node in text_nodes]
        nodes = super()._postprocess_parsed_nodes(nodes, parent_doc_map)
        for node, (start, end) in zip(text_nodes, offsets, strict=True):
            node.start_char_idx, node.end_char_idx = start, end
        return nodes
