"""Commands that send, do and follow work."""
