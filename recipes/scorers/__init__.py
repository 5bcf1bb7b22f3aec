"""Train the small scorers that refine a resolver's output."""
