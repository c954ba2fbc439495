"""Webhooks, and the outbox through which the hub posts HTTP messages."""
