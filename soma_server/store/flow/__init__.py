"""What decides when queued work may run: order keys, and the limits on agents' work."""
