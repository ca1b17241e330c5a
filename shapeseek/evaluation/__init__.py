"""Benchmark sets, scored through the public API."""
