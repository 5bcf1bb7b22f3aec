"""Rewriting rules for English, which inflect and reshape the words that they insert."""
