"""Split a rewritten text into chunks that follow its structure and keep to a budget."""
