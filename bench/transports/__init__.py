"""Each operation, and each way to reach it."""
