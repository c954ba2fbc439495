"""What a release stored, and the programs that were written for it, still work."""
