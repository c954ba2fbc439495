"""Batches that run beside others, and the rules that keep each table exact while they do."""
