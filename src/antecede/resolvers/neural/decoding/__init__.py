"""One decoder for each training head, and the document decoder that runs them."""
