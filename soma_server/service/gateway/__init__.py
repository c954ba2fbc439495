"""The model gateway inside the batches: providers, the admission of a call, and its books."""
