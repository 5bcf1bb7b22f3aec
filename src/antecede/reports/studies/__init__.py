"""Corpus statistics, significance tests and plots, for `antecede stats`."""
