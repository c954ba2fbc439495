"""The doors onto the service. Each only translates."""
