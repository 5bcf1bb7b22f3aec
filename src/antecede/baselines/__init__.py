"""Feature-based baselines: features, learners, experiments and their resolver."""
