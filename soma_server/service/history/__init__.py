"""Checkpoints, proofs, exports and anchors of the history."""
