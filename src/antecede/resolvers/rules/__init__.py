"""A resolver whose rules are in TOML files, after Zeldes and Zhang (2016)."""

from antecede.resolvers.rules.resolver import load_rules

__all__ = ["load_rules"]
