"""The model catalogue, encoder downloads and the cache of merged models."""
