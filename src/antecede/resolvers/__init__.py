"""Resolvers: each takes a text or a document, and returns a new, annotated document."""
