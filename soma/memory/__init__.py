"""Facts, artifacts, and how they fit a token budget."""
