"""When and where each call is decided."""
