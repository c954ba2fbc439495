"""The transports onto the service. Each only translates."""
