"""Train and score systems of the feature engine, as configured in an experiment's TOML file."""
