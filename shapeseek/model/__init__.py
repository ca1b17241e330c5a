"""Uni3DL, with a file for each box of the paper's figure 2."""
