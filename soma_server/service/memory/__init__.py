"""Facts, artifacts, and the contexts that are packed from them."""
