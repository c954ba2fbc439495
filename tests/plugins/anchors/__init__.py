"""Anchors: a plugin, and the real services on loopback."""
