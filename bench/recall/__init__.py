"""The parts of the recall suite."""
