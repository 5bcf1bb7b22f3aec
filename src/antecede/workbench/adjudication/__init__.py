"""Compare the layers of the annotators, and merge them into the gold layer."""
