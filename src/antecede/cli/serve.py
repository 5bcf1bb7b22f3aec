"""`antecede serve`"""

from contextlib import closing
from typing import Annotated

from antecede import rewriting
from antecede.api.resolving import make_options
from antecede.cli import options
from antecede.cli.parameters import Option
from antecede.errors import require_extra, warn
from antecede.pipeline.tasks import ResolveTask
from antecede.resolvers.options import count_cores


def serve(
    port: options.Port = 8000,
    host: options.Host = "127.0.0.1",
    url: options.Url = None,
    model: options.Model = "auto",
    lang: options.Lang = None,
    scheme: options.Scheme = None,
    threads: options.Threads = None,
    queue: Annotated[
        int, Option(min=1, metavar="N", help="The most requests to hold; more get 503.")
    ] = 128,
    read_timeout: Annotated[
        float, Option(min=0.1, metavar="SECONDS", help="How long an upload may stall.")
    ] = 10,
    tokenizer: Annotated[
        str | None, Option(metavar="NAME", help="The tokenizer that counts chunk_tokens.")
    ] = None,
    max_characters: options.MaxCharacters = 1_000_000,
) -> None:
    """Start an HTTP API that resolves and rewrites, with a page to try it."""
    require_extra("serve", "the HTTP API", "fastapi", "uvicorn")
    from antecede.server import transport
    from antecede.server.app import create_app
    from antecede.server.hosts import AllowedHosts
    from antecede.server.queue import RequestQueue
    from antecede.server.requests import ServerDefaults

    if tokenizer:  # a bad one fails now, and not in each request
        rewriting.load_length_function(
            rewriting.RewriteConfig(chunk_tokens=100, tokenizer=tokenizer)
        )
    allowed_hosts = AllowedHosts(host, url)
    resolver_options = make_options(lang=lang, scheme=scheme, max_characters=max_characters)
    defaults = ServerDefaults(model, resolver_options, tokenizer)
    with (
        transport.listen(host, port) as listener,
        closing(RequestQueue(threads or count_cores())) as request_queue,
    ):
        request_queue.warm_up(ResolveTask(model, resolver_options, "json"))
        if not allowed_hosts.is_local:
            warn("anyone who can reach this address can use the API; see docs/serving.md")
        print(f"Listening on {allowed_hosts.get_base_url(listener.getsockname()[1])}", flush=True)
        app = create_app(defaults, request_queue, allowed_hosts, queue, read_timeout)
        transport.serve(app, listener)
