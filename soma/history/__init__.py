"""The hashes and signed statements that make a history provable."""
