"""The papers' metrics, on plain arrays."""
