"""Schedules: envelopes that the hub sends by itself, at set times."""
