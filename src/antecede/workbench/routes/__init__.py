"""The HTTP API behind the pages. A request's token alone decides which layer it works on."""
