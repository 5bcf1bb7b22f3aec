"""The editing operations. Each one changes one layer, or the words that all layers share."""
