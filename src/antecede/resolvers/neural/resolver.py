"""The neural resolver's interface."""

from collections.abc import Callable, Iterable, Iterator

from antecede.document import Document
from antecede.resolvers.base import Progress, Resolver
from antecede.resolvers.inputs import Input, as_document, prepare
from antecede.resolvers.neural.decoding.document import DocumentDecoder
from antecede.resolvers.neural.model import Model
from antecede.resolvers.neural.parallel import ordered_map
from antecede.resolvers.neural.routing import Router
from antecede.resolvers.neural.tasks import iter_tasks
from antecede.resolvers.options import Options


class NeuralResolver(Resolver):
    def __init__(
        self, model: Model, options: Options, other: Callable[[], Model] | None = None
    ) -> None:
        """`other` loads the model for the languages that `model` does not know."""
        self.model, self.options = model, options
        self._route = Router(model, other, options.lang)

    def check(self, document: Document) -> None:
        super().check(document)
        self._route(document)

    def _resolve(self, texts: Iterable[Input], progress: Progress | None) -> Iterator[Document]:
        threads = self.options.threads
        tasks = iter_tasks(map(self._create_decoder, texts), threads)
        for task in ordered_map(lambda task: task.run(), tasks, threads):
            yield from task.collect(progress or (lambda fraction: None))

    def _create_decoder(self, text: Input) -> DocumentDecoder:
        document, turns = as_document(text)
        super().check(document)
        model, language = self._route(document)
        return DocumentDecoder(prepare(document, turns, language), model, language, self.options)
