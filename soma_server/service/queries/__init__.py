"""Reads that combine several capabilities."""
