"""The feature engine: tasks, feature functions, scorers, and the resolver for saved models."""
