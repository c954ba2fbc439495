"""How messages are written, and what travels beside them."""
