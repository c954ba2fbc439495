"""Commands on facts and artifacts."""
