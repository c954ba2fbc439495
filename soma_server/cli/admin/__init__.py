"""Commands that set up, check and maintain a hub."""
