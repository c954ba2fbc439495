"""Paying for work, with x402 or by declaration."""
