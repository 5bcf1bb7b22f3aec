"""Actions on a whole project, as opposed to edits of one document."""
