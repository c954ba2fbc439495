"""The model gateway, which holds calls to model providers to a budget."""
