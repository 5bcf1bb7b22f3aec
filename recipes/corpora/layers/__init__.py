"""Annotation that a corpus gets from its other layers, or from the files in labels/."""
