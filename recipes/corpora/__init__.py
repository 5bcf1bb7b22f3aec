"""A module for each corpus. Its READERS map names to functions of the corpora's folder."""
