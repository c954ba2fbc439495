"""The lifecycle of an envelope, from its send to its end."""
