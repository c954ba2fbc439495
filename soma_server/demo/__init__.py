"""A throwaway hub, filled with invented work. `soma demo` runs it."""
