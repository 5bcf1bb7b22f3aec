"""Error analysis of responses against a key, for `antecede errors`."""
