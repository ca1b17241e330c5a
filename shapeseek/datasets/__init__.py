"""Labelled scans in their publishers' layouts, for evaluation and for training."""
