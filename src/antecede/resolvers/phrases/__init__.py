"""The words of a phrase, from its head and the tree."""
