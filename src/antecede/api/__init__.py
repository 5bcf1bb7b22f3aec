"""The package's top-level functions. Heavy libraries are imported on first use."""
