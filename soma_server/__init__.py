"""The hub: its service, its store and the doors onto them."""
