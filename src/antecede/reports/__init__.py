"""Reports on annotated documents: corpus studies and error analysis."""
