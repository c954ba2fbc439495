"""The transports. Each only translates between its wire format and the service."""
