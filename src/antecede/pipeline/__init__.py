"""The one path from inputs to outputs.

`InputReader` yields documents, `Executor` applies a `Task` to them in batches (in this process, in
worker processes or on Ray, with a `Journal` for resuming), and a `Writer` encodes the results.
`CorpusRunner` connects them. The server and the Ray Data callables call `run_batch` directly.
"""
