"""Programs for the project's own upkeep. None is installed."""
