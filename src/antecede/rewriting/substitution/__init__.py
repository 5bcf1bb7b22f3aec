"""Rewriting for other languages, which copies a phrase only where it fits unchanged."""
