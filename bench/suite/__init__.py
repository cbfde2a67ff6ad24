"""The whole benchmark: bench/run starts it."""
