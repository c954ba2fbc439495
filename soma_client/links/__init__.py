"""The connections over which a client's calls reach a hub."""
