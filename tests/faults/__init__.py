"""Faults under traffic. `make torture` runs them at length."""
