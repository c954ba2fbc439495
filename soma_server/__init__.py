"""The hub: its service, its store and the transports onto them."""
