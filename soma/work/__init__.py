"""The rules by which an envelope is admitted, claimed and ended."""
