"""Runs calls in batches, each in one transaction. It knows no operation by name."""
